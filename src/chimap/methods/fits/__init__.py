"""What a fitted method hands to the tests and the bootstrap, which know nothing else of it."""
