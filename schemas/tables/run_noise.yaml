grain: One row per metric and group of complete runs of one model, set-up and revision.
is_internal: true
key: [first_run_id, metric]
columns:
  first_run_id: {type: VARCHAR, required: true, doc: One of the runs.}
  metric: {type: VARCHAR, required: true, doc: The metric.}
  model: {type: VARCHAR, required: true, doc: The model.}
  revision_id: {type: VARCHAR, required: true, doc: The revision.}
  run_ids: {type: "VARCHAR[]", required: true, doc: The runs. They need not have pooled.}
  has_items: {type: BOOLEAN, required: true, doc: Whether their scores rest on items.}
  run_variance: {type: DOUBLE, required: true, doc: The variance of their scores.}
  item_variance:
    type: DOUBLE
    required: true
    doc: The part of it that items which vary on their own would give.
  outage_run_ids: {type: "VARCHAR[]", doc: Further runs that lie far from these and are left out.}
