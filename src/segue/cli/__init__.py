"""The `segue` command."""

import os
import sys


def main() -> None:
    """Run the command that `sys.argv` names, and exit with its status."""
    # The matrices are small, so more threads would only wait for one another.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = sys.argv[1:]
    if arguments[:1] == ["--stream"]:
        arguments.insert(0, "split")
    # These imports come late so that Ctrl-C during them is quiet, and so that worker processes skip them.
    try:
        from segue.cli.messages import reporting

        with reporting():
            from segue.cli.commands import app

            app(arguments, prog_name="segue")
    except KeyboardInterrupt:
        sys.exit(130)
