"""Grade one submission: run its notebooks, and judge what comes back."""
