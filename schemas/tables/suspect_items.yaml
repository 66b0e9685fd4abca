grain: One row per item whose answer key looks wrong. A trick question looks the same.
key: [benchmark, item_id, item_hash]
columns:
  benchmark: {type: VARCHAR, required: true, doc: "The benchmark, after aliases."}
  revision_id: {type: VARCHAR, required: true, doc: The benchmark's newest revision.}
  item_id: {type: VARCHAR, required: true, doc: The item's id in a log.}
  item_hash: {type: VARCHAR, doc: "A hash of the item's content, where known."}
  reason:
    type: VARCHAR
    required: true
    values: [favours_weak_models, same_wrong_answer]
    doc: >-
      favours_weak_models: q_value is below 0.05. same_wrong_answer: nine in ten of the best models,
      and at least five, give one reply that is marked wrong.
  n_models: {type: BIGINT, required: true, doc: Models that were scored on it.}
  solve_rate:
    type: DOUBLE
    required: true
    doc: Their mean score on it, as a share of the range.
  correlation: {type: DOUBLE, doc: Between a model's score on it and its standing on the benchmark.}
  q_value:
    type: DOUBLE
    doc: The false discovery rate at which the correlation is negative. Null below ten models.
  n_top: {type: BIGINT, required: true, doc: How many of the ten best models were scored on it.}
  n_top_agreeing:
    type: BIGINT
    required: true
    doc: The most of them that gave one reply which was marked wrong.
