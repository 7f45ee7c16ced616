"""The lists of mail, the reading pane, and correcting."""
