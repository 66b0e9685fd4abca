"""The questions that scorelake answers, for assets, commands and reports alike."""
