"""The `keygrid` command."""

import signal
import sys

from ._native import run_command_line


def main() -> int:
    """Runs the command line on this process's arguments, and returns its exit code."""
    # Python's own handler would only take note of Ctrl-C until the command had ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command_line(["keygrid", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
