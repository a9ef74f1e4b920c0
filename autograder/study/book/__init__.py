"""`bayeslab site`: the executed walkthroughs as a static book, made by Sphinx and MyST-NB."""
