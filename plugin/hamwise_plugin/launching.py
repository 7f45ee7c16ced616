"""How another program starts this installation of Hamwise."""

import os
import sys


def own_command() -> list[str]:
    if getattr(sys, "frozen", False):
        # An AppImage runs from a mount point that is gone when it exits.
        return [os.environ.get("APPIMAGE", sys.executable)]
    # Not resolved: in a virtual environment, such as pipx's, the link is what finds the packages.
    return [sys.executable, "-m", "hamwise_desktop"]
