"""What an agent did during an attempt, for every format that records it."""
