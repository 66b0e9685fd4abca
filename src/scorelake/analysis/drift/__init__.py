"""What changed in a benchmark, and whether anyone said so."""
