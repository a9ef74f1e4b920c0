"""Wherever a run stops, show the learner where they are and what to do next."""
