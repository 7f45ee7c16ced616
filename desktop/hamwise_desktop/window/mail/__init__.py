"""Reading and correcting a message, on whichever screen it is shown."""
