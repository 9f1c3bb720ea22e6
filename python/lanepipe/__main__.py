"""The `lanepipe` command."""

import signal
import sys
from typing import NoReturn

from . import _native
from ._driver import FOLDER


def main() -> NoReturn:
    # Python's own handler would never get to run, and a program that `run` starts would inherit what Python ignores.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    _native.main(["lanepipe", *sys.argv[1:]], FOLDER)


if __name__ == "__main__":
    main()
