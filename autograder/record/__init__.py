"""What is kept between runs: nbgrader's gradebook, and each submission's result."""
