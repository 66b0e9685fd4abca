grain: One row per attempt and metric, for the runs in `runs`.
columns:
  run_id: {type: VARCHAR, required: true, doc: The run.}
  item_id:
    type: VARCHAR
    required: true
    doc: The item's id in its log. Often a mere position, so pair items on item_hash.
  item_hash:
    type: VARCHAR
    doc: A hash of the item's content. Null where the log holds no content.
  attempt: {type: BIGINT, required: true, doc: "Which try at the item this is, from 1."}
  metric:
    type: VARCHAR
    required: true
    doc: The metric, as in scores. Only metrics that are means over items have attempts.
  value:
    type: DOUBLE
    doc: >-
      The score as logged. Null where the attempt got none; the failure policy is not applied here.
  outcome:
    type: VARCHAR
    required: true
    values: [scored, error, timeout, truncated, unparsed]
    doc: How the attempt ended, as far as the log tells. One that timed out may still have a value.
  input_hash: {type: VARCHAR, doc: A hash of the question alone.}
  target_hash:
    type: VARCHAR
    doc: A hash of the answer key, with the options where there are any.
  output_hash:
    type: VARCHAR
    doc: >-
      A hash of the model's reply. Null where tools were used, since a scorer then judges more than
      the reply.
  cluster:
    type: VARCHAR
    doc: A hash of the group, such as a passage, whose items are not independent.
  item_date: {type: TIMESTAMP, doc: When the item was written or published.}
  input_tokens: {type: BIGINT, doc: Tokens read by all models during the attempt.}
  output_tokens: {type: BIGINT, doc: Tokens written by all models during the attempt.}
  seconds: {type: DOUBLE, doc: The attempt's wall time.}
  cost_usd: {type: DOUBLE, doc: "The attempt's cost in US dollars, as logged."}
  reading_id:
    type: VARCHAR
    required: true
    doc: The reading of a file that this row came from; see source_files.
