"""Each estimator's name and a line on what it does, for the end of the report."""

METHODS = {
    "CA": (
        "Correspondence analysis",
        "Maps how the rows and columns of a table depart from independence. Ratings and ranks are first doubled, so "
        "that each item has a high and a low end.",
    ),
    "MCA": (
        "Multiple correspondence analysis",
        "Maps the answers to several closed questions by who gave them together. Adjusted percentages are "
        "Greenacre's, or Benzécri's when some answers are left out of the axes.",
    ),
    "JCA": (
        "Joint correspondence analysis",
        "Maps the answers to several closed questions, fitting only the crosstabs between different questions.",
    ),
    "ClassSpecificMCA": (
        "Class-specific multiple correspondence analysis",
        "Maps one group's answers, with distances as they are in the whole sample.",
    ),
    "ImposedMarginCA": (
        "Correspondence analysis with an imposed margin",
        "Maps tick boxes and filtered questions. Each respondent counts alike, however many boxes they ticked.",
    ),
    "CAGalt": (
        "CA-GALT",
        "Maps the words of an open question by the closed answers of those who used them.",
    ),
    "MFAGalt": (
        "MFA-GALT",
        "Maps the words of several languages together, untranslated, by the closed answers of those who used them. "
        "The languages are balanced, and each is also tested alone.",
    ),
    "PCA": ("Principal component analysis", "Maps numbers by their correlations."),
    "FAMD": ("Factor analysis of mixed data", "Maps numbers and closed questions together, on an equal footing."),
    "MFA": ("Multiple factor analysis", "Maps several blocks of questions, balanced so that none makes the map alone."),
}
