# Which model should run the fictional company's support agent? Scores are in points.
name: the support agent
candidates: [sim/aurora-2, sim/aurora-1, sim/borealis-1, sim/cirrus-1, sim/dune-1]
screen: {index: company, top: 3}
diagnose:
  - {category: reasoning, at_least: 55}
accept:
  - benchmark: support_agent
    track: adaptive
    at_least: 60
    worst_run_at_least: 60
    max_cost_usd: 0.5
    max_seconds: 60
    max_unauthorised: 0
