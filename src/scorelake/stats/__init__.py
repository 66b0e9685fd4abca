"""The statistics: pure functions on numbers and arrays, with no input or output."""
