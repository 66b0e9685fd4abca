"""What a leaderboard leaves out: tracks, repeats, contamination and the benchmark itself."""
