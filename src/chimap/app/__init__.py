"""`chimap open`: a study, edited in the browser. It computes and words nothing of a report."""
