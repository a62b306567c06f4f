"""One file for each method of analysis. Nothing heavy is imported here, so that `chimap --help` is instant."""

METHODS = ("mca", "jca", "imposed-margin", "galt", "ca", "doubling", "class-specific", "pca", "famd", "mfa")
