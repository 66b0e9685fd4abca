"""From an index to a decision: screen, diagnose, accept."""
