"""The work behind `final_check`: find the saved notebook, rerun it with nbval, and report."""
