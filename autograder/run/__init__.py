"""Running students' code: confined, in parallel, and within limits."""
