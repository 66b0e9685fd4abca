grain: >-
  One row per index version and component that is scaled against other models, frozen at its first
  build.
key: [pool_key]
columns:
  pool_key:
    type: VARCHAR
    required: true
    doc: A hash of the index version and the scores that the component reads.
  index_name: {type: VARCHAR, required: true, doc: The name in the index file.}
  index_version: {type: VARCHAR, required: true, doc: The version in the index file.}
  benchmark: {type: VARCHAR, required: true, doc: "The benchmark, after aliases."}
  revision_id: {type: VARCHAR, required: true, doc: The revision of the benchmark.}
  snapshot_number: {type: BIGINT, required: true, doc: The snapshot at which the pool was frozen.}
  models: {type: "VARCHAR[]", required: true, doc: The models in the pool.}
  raw_values:
    type: "DOUBLE[]"
    required: true
    doc: Their scores at that time, in the same order.
