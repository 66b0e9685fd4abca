# Values that are present must also make sense. `means` is the message of the finding.
rules:
  - expectation: ExpectColumnValuesToMatchRegex
    column: repeats
    means: is not a whole number above zero
    kwargs: {regex: '^[1-9]\d*(?:\.0)?$'}
  - expectation: ExpectColumnValuesToMatchRegex
    column: public_share
    means: is not a share between 0 and 1
    kwargs: {regex: '^(?:0?\.\d+|0|1(?:\.0*)?|(?:100|\d{1,2})(?:\.\d+)?%)$'}
  - expectation: ExpectColumnValuesToBeInSet
    column: track
    means: is neither fixed nor adaptive
    kwargs: {value_set: [fixed, adaptive]}
