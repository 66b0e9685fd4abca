grain: >-
  One row per pair whose order flips, among each view's 200 leaders and the models in the
  settings.
key: [index_name, index_version, other_view, model_a, model_b]
columns:
  kind:
    type: VARCHAR
    required: true
    values: [majority, version, index]
    doc: >-
      model_a wins most components; or led on the index's previous version; or leads on another
      index.
  index_name: {type: VARCHAR, required: true, doc: The index on which model_a trails.}
  model_a:
    type: VARCHAR
    required: true
    doc: The model that leads in the other view, and trails on this index.
  model_b: {type: VARCHAR, required: true, doc: The model that leads on this index.}
  is_established:
    type: BOOLEAN
    doc: >-
      Whether both orders are beyond noise. False is within noise; null means no uncertainty is
      known.
  index_version: {type: VARCHAR, required: true, doc: The version on which model_a trails.}
  other_view:
    type: VARCHAR
    required: true
    doc: >-
      `components`, `categories`, or the other index and its version.
  rank_a: {type: BIGINT, required: true, doc: The rank of model_a on this index.}
  rank_b: {type: BIGINT, required: true, doc: The rank of model_b on this index.}
  gap: {type: DOUBLE, required: true, doc: model_a minus model_b on this index.}
  other_gap: {type: DOUBLE, doc: The same on the other index.}
  is_gap_fraction:
    type: BOOLEAN
    required: true
    doc: Whether gap is a difference of fractions, and not on a latent scale.
  is_other_gap_fraction: {type: BOOLEAN, required: true, doc: The same for other_gap.}
  n_won: {type: BIGINT, doc: Components or categories that model_a wins.}
  n_compared: {type: BIGINT, doc: Components or categories that both models have.}
  largest_cause:
    type: VARCHAR
    doc: >-
      The component or category that moves the gap furthest against model_a, or `missing components`
      where it is that the two are averaged over different ones.
  largest_cause_effect: {type: DOUBLE, doc: How far it moves the gap.}
