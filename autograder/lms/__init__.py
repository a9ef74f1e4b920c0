"""Each LMS's download, grade sheet and feedback upload."""
