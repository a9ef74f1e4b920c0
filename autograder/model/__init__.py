"""Plain values that the other packages share, and the pure functions on them."""
