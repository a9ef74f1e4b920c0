"""What people read afterwards: feedback pages, the grade table and the class report."""
