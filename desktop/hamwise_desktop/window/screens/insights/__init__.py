"""Charts of the mail that Hamwise has seen, and the words it has learned."""
