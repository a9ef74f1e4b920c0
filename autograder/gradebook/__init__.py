"""The class record, and its only writer."""
