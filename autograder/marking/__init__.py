"""The marking page: served on loopback, or as one file for an assistant."""
