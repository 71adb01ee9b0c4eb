"""The `android-ctl` command."""

import signal
import sys

from ._native import run_cli


def main() -> None:
    # The command handles Ctrl-C itself, and Python would raise it once more afterwards.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Without -P, a file named android_ctl.py in a project would run in its place.
    sys.exit(run_cli([sys.executable, "-P", "-m", "android_ctl"], ["android-ctl", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
