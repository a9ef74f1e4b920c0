"""From what a student handed in to the notebook that they meant."""
