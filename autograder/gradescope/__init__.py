"""An autograder for Gradescope: the zip that the instructor uploads, and what runs in it."""
