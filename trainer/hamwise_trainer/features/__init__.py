"""Turns messages into hashed features. Whole batches go through numpy at once, which is what makes it fast."""
