"""Measures a filter on labelled mail, the way mail arrives."""
