"""The reference algorithms. Every exercise's function is exported under the exercise's name."""

from solutions_pkg.bayes import (
    bayes_posterior as bayes_posterior,
    class_likelihoods as class_likelihoods,
    decision_boundaries as decision_boundaries,
    log_joint as log_joint,
    most_probable as most_probable,
    normal_pdf as normal_pdf,
)
