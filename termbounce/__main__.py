"""`python -m termbounce`."""

import sys

from termbounce.cli import main

if __name__ == "__main__":
    sys.exit(main())
