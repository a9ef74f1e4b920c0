"""Marking written answers in nbgrader's formgrader."""
