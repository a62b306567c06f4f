"""Segments: their questions, their fit, their names, their file, and the placing of new people."""
