# A demo project. Every model, item and score in it is simulated.

sources:
  - path: logs  # formats are recognised by content
  # Inspect does not record the track, so the settings supply it.
  - {path: logs/inspect, set: {track: fixed}}
  - {path: logs/own-scaffold, set: {track: adaptive}}

models:
  # A model is compared with the one that it succeeds on every benchmark that they share.
  sim/aurora-2: {succeeds: sim/aurora-1}

benchmarks:
  contract_review: {category: professional work}
  code_repair: {category: coding}
  reading: {category: reasoning}
  word_problems: {category: reasoning}
  science_quiz: {category: knowledge, chance: 0.25}  # four choices, so guessing scores 0.25
  trivia: {category: knowledge, visibility: public, private_twin: trivia_private}
  trivia_private: {category: knowledge, visibility: private}
  support_agent: {category: agents, visibility: private}
  helpfulness: {category: chat}
