# Every model and score in this lake is simulated.
models:
  sim/b: {succeeds: sim/a, training_cutoff: 2025-06-01}
benchmarks:
  quiz: {chance: 0.25}
