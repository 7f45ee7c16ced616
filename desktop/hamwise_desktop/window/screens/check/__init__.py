"""Checking a pasted or saved message, and teaching from saved mail."""
