"""The changes that a screen can ask for. Each takes the present State and gives a new Study, and saves nothing."""
