"""What a person touches: the window, the tray and the command line."""
