stages:
  build:
    cmd:
      - scorelake build
      - scorelake metrics --output metrics.json
    # Sources can lie anywhere, and scorelake finds out for itself what has changed.
    always_changed: true
    deps:
      - scorelake.yaml
      - indices
      - logs
    outs:
      # Without `persist`, DVC deletes an output before each run, and the lake's history with it.
      # With `cache`, `dvc checkout` would remove newer snapshots. `scorelake push` shares the lake.
      - lake/objects:
          persist: true
          cache: false
      - lake/snapshots:
          persist: true
          cache: false
    metrics:
      - metrics.json:
          persist: true
          cache: false
