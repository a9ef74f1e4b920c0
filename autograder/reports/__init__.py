"""What people read: feedback, tables and the class report."""
