"""Turns messages into hashed features. For speed, whole batches go through numpy at once."""
