"""From an assignment and a student's files to a result."""
