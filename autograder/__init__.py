"""The `bayeslab` command and the instructor's pipeline."""
