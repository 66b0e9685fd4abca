"""Writes what the lake holds in forms that other tools read."""
