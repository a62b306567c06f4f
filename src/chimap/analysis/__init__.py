"""A study, its plan, and the fitted analyses."""
