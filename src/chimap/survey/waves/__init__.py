"""The wave of each respondent, from a column or from the files, as one more question."""
