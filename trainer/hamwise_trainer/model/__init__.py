"""The personal model, the starter, and how their opinions become one score."""
