"""Read-only questions about the mail that Hamwise has seen, for the lists that a person reviews."""
