"""What words mean in a questionnaire. The words themselves are data: one file for each language."""
