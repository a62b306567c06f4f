"""The study: which files, how they are read and what is analysed, as `study.toml` holds it."""
