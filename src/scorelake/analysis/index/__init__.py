"""Composite indices: their values, their revisions and their inversions."""
