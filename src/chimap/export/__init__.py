"""The report as files. Nothing here computes or words a result."""
