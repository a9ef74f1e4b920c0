"""Sample classes, for the demo, the tests and the benchmarks. No real student is in them."""
