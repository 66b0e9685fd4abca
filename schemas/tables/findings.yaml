grain: One row per problem.
columns:
  source_path: {type: VARCHAR, doc: The file that it concerns.}
  run_id: {type: VARCHAR, doc: The run that it concerns.}
  kind:
    type: VARCHAR
    required: true
    doc: The kind of problem, such as refused_file or undeclared_drift.
  severity:
    type: VARCHAR
    required: true
    values: [error, warning, info]
    doc: An error means that results are missing from the lake, and a warning that some may mislead.
  message: {type: VARCHAR, required: true, doc: "What was found, and what to do."}
  model: {type: VARCHAR, doc: The model that it concerns.}
  benchmark: {type: VARCHAR, doc: The benchmark that it concerns.}
