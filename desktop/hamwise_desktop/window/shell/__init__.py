"""What surrounds the screens: the main window, its sidebar and notices, and the tray."""
