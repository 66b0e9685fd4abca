grain: One row per run and field of the evaluation record.
key: [run_id, field]
columns:
  run_id: {type: VARCHAR, required: true, doc: The run.}
  field: {type: VARCHAR, required: true, doc: "The field, named as in runs and in `set:`."}
  status:
    type: VARCHAR
    required: true
    values: [present, supplied, placeholder, missing, not_in_format]
    doc: >-
      Logged; given by the settings; a default or a word such as "unknown"; left empty; or beyond
      what the format records.
  blocks:
    type: VARCHAR
    doc: The claim that cannot be made because of the gap. Null where there is no gap.
