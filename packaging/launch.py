"""The bundle's entry point."""

import multiprocessing
import os
import sys

from hamwise_desktop.cli import main

if sys.platform == "linux":
    # PyInstaller points this at the bundle's libraries, which can break a password command or a browser.
    os.environ["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH_ORIG", "")
    # So that a second Hamwise, started by this one, finds those libraries again.
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"

multiprocessing.freeze_support()
sys.exit(main())
