grain: One row per model and step from a version of an index to the next.
key: [index_name, old_version, new_version, model]
columns:
  index_name: {type: VARCHAR, required: true, doc: The index.}
  old_version: {type: VARCHAR, required: true, doc: Its version before the step.}
  new_version: {type: VARCHAR, required: true, doc: Its version after the step.}
  model: {type: VARCHAR, required: true, doc: "The model, after aliases."}
  old_value: {type: DOUBLE, doc: The model's value on the old version.}
  new_value: {type: DOUBLE, doc: Its value on the new version.}
  change: {type: DOUBLE, doc: "New minus old: the sum of the four effects."}
  membership_effect: {type: DOUBLE, doc: The part that is due to components added or removed.}
  weights_effect:
    type: DOUBLE
    doc: The part that is due to the weights of the components that stayed.
  normalisation_effect: {type: DOUBLE, doc: The part that is due to their scaling.}
  version_effect:
    type: DOUBLE
    doc: The part that is due to their moving to another revision, metric or track.
  note: {type: VARCHAR, doc: "Why the change cannot be split, where it cannot."}
