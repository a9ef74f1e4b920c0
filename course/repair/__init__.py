"""From the cells that a student saved to those that count, for the grader and `final_check`."""
