# `dvc repro` reproduces the demo. A project made by `scorelake init` has only the second stage.
stages:
  simulate:
    cmd: scorelake demo demo --no-build
    deps:
      - src/scorelake/demo
    outs:
      - demo/logs
      - demo/indices
      - demo/decisions
      - demo/scorelake.yaml
  build:
    cmd:
      - scorelake build --project demo
      - scorelake metrics --project demo --output demo/metrics.json
    deps:
      - demo/logs
      - demo/indices
      - demo/scorelake.yaml
      - assets
      - schemas
      - src/scorelake
    outs:
      # Without `persist`, DVC deletes an output before each run, and the lake's history with it.
      - demo/lake/objects: {persist: true, cache: false}
      - demo/lake/snapshots: {persist: true, cache: false}
    metrics:
      - demo/metrics.json: {persist: true, cache: false}
