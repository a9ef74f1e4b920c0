"""What is being graded: the instructor's notebooks, files, checks and settings, as plain values."""
