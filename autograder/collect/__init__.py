"""From an inbox (a folder, a zip, an LMS download) to each student's files."""
