# The first index of a fictional company: six benchmarks of equal weight.
name: company
version: "1"
missing: unranked  # a model that lacks a component gets no rank
components:
  - {benchmark: contract_review, version: "1"}
  - {benchmark: code_repair}  # with no version, the newest revision counts
  - name: reasoning
    weight: 2  # weights default to 1, and are relative among siblings
    components:
      - {benchmark: reading}
      - {benchmark: word_problems}
  - name: knowledge
    weight: 2
    components:
      - {benchmark: science_quiz, chance: 0.25}
      - {benchmark: trivia}
