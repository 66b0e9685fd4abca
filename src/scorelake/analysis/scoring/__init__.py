"""From what the logs say to runs, scores, revisions and the score that counts."""
