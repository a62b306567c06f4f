"""What the analyses and the tables say, worded once."""
