grain: One row per step from a revision of a benchmark to the next.
key: [benchmark, position]
columns:
  benchmark: {type: VARCHAR, required: true, doc: "The benchmark, after aliases."}
  old_version: {type: VARCHAR, doc: The declared version before the step.}
  new_version: {type: VARCHAR, doc: The declared version after it.}
  is_declared:
    type: BOOLEAN
    doc: >-
      Whether the version changed with it, or it is an experiment. Null where only one side has a
      version.
  n_common:
    type: BIGINT
    doc: Items with the same content on both sides. Null where items are not logged.
  n_edited: {type: BIGINT, doc: Items that are the same item with other content.}
  n_removed: {type: BIGINT, doc: Items on the old side only.}
  n_added: {type: BIGINT, doc: Items on the new side only.}
  n_anchor_models:
    type: BIGINT
    required: true
    doc: >-
      Models that were scored on both revisions under one set-up, or where there are none, under
      any.
  mean_shift: {type: DOUBLE, doc: "The anchors' mean change in headline score, new minus old."}
  n_flipped_pairs: {type: BIGINT, doc: Pairs of anchors whose strict order reversed.}
  shift_low:
    type: DOUBLE
    doc: >-
      The lower end of the 95% interval of mean_shift: over the anchors, or with one anchor over its
      items.
  shift_high: {type: DOUBLE, doc: The upper end of that interval.}
  flipped_pairs:
    type: "VARCHAR[]"
    required: true
    doc: Up to 20 of the flips among the 200 best anchors, the best first.
  changed:
    type: "VARCHAR[]"
    required: true
    doc: >-
      What changed: version, items, prompt, task, variant, scorer, scorer_version, metric or members.
  changes: {type: "VARCHAR[]", required: true, doc: "The same, with old and new values."}
  n_edited_questions: {type: BIGINT, doc: Edited items whose question changed.}
  n_edited_keys: {type: BIGINT, doc: Edited items whose answer key or options changed.}
  n_renumbered: {type: BIGINT, doc: Common items whose id changed.}
  paired_by:
    type: VARCHAR
    values: [content, id]
    doc: How items were matched.
  n_rescored_outputs:
    type: BIGINT
    required: true
    doc: Identical outputs for identical items that the two revisions scored differently.
  n_anchors_in_other_setup:
    type: BIGINT
    required: true
    doc: Anchors whose set-up or model version changed too, which the shift then includes.
  missing_models:
    type: "VARCHAR[]"
    required: true
    doc: Models that still lack a run on the new revision.
  is_fraction:
    type: BOOLEAN
    required: true
    doc: Whether the shift is a difference of fractions, and not in a metric's own units.
  old_revision_id: {type: VARCHAR, required: true, doc: The revision before the step.}
  new_revision_id: {type: VARCHAR, required: true, doc: The revision after it.}
  position:
    type: BIGINT
    required: true
    doc: The new revision's place in the benchmark's history.
  parent_group: {type: VARCHAR, doc: The widest group that the benchmark is part of.}
  is_experiment:
    type: BOOLEAN
    doc: Whether the step leads from the current revision to an experiment, and so is no drift.
  anchor_models: {type: "VARCHAR[]", doc: "The anchors, where there are fewer than five."}
  anchor_shifts: {type: "DOUBLE[]", doc: "The change in each one's score, new minus old."}
