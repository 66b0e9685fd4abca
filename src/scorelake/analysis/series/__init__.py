"""Attempts as small arrays of numbers, made once for each run and kept in the cache."""
