"""The settings page, one card to a file."""
