"""Runs cells in a confined process. It knows nothing of marks."""
