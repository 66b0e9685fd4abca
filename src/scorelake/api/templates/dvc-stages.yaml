stages:
  build:
    cmd: scorelake build
    deps:
      - scorelake.yaml
      - indices
      - logs
    outs:
      # Without `persist`, DVC deletes an output before each run, and the lake's history with it.
      - lake/objects:
          persist: true
      - lake/snapshots:
          persist: true
