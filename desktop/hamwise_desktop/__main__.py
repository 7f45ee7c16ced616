"""`python -m hamwise_desktop` is the `hamwise` command."""

import sys

from hamwise_desktop.cli import main

if __name__ == "__main__":
    sys.exit(main())
