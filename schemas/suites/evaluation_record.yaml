# Every run is judged on these fields. A gap blocks the claim beside it, and sets no run aside
# unless the settings list the field under `required`.
blocks:
  model_version: that two runs under one name used the same model
  benchmark_version: that a change to the benchmark was declared
  task_set: that two runs drew on the same data
  task_category: results by category
  public_share: that the score is free of contamination
  prompt: that a change is not due to the prompt
  tool_rules: that a change is not due to the tools
  max_input_length: that no input was cut short
  max_execution_time: that a change is not due to a time limit
  failure_handling: that reported scores count failures alike
  scoring_method: that a change is not due to the scorer
  scorer_version: that the scorer's code stayed the same
  repeats: how much of a difference is sampling noise
  seed: an exact rerun
  sampling_settings: that a change is not due to sampling
  harness: that a change is not due to the harness
  harness_version: that a change is not due to a harness release
  context_strategy: that long tasks were handled alike

# The suite sees one row per field, whose content is the column `value`. `means` is the
# completeness status of a field that fails the expectation.
rules:
  - expectation: ExpectColumnValuesToNotBeNull
    column: value
    means: missing
    kwargs: {}
  - expectation: ExpectColumnValuesToNotMatchRegex
    column: value
    means: placeholder
    kwargs:
      regex: '(?i)^\s*(?:|-1|\?|\.\.\.|main|n/?a|null|unknown|yaml|default)\s*$'
