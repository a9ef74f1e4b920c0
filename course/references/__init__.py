"""References as source code: for worked answers, and for the mistakes made by editing them."""
