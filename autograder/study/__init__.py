"""Learning alone: a folder of lessons in JupyterLab, and the web book."""
