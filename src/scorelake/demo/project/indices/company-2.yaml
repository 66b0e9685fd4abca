# The second index moves to version 2 of contract_review and gives it 40% of the weight.
name: company
version: "2"
missing: unranked
components:
  - {benchmark: contract_review, version: "2", weight: 4}
  - {benchmark: code_repair, weight: 2}
  - name: reasoning
    weight: 2
    components:
      - {benchmark: reading}
      - {benchmark: word_problems}
  - name: knowledge
    weight: 2
    components:
      - {benchmark: science_quiz, chance: 0.25}
      - {benchmark: trivia}
