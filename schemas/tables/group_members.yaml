grain: One row per group run, metric and leaf, where the leaves reproduce the group's score.
key: [run_id, metric, member_run_id]
columns:
  run_id: {type: VARCHAR, required: true, doc: The group's run.}
  metric: {type: VARCHAR, required: true, doc: The metric.}
  member_run_id: {type: VARCHAR, required: true, doc: The leaf's run.}
  member_benchmark: {type: VARCHAR, required: true, doc: The leaf's benchmark.}
  weight: {type: DOUBLE, required: true, doc: The leaf's share of the group's score.}
  is_weighted_by_size:
    type: BOOLEAN
    required: true
    doc: Whether every item of the group counts equally.
