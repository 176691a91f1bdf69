import re

from segue.batch.formats import SPLIT_FORMATS
from segue.cli.commands import app
from segue.readers.formats import FORMAT_NAMES
from segue.scoring.methods import model_names


def test_help_loads_no_numpy(python):
    names = [command.name or command.callback.__name__ for command in app.registered_commands]
    printed = python(f"""
        import contextlib, sys
        from segue.cli import main
        for arguments in [[], *([name] for name in {names})]:
            sys.argv = ["segue", *arguments, "--help"]
            with contextlib.suppress(SystemExit):
                main()
        print("numpy" in sys.modules)
    """)
    assert (printed.count("Usage: segue"), printed.splitlines()[-1]) == (len(names) + 1, "False")


def test_help_lists_what_the_tables_hold(cli):
    shown = re.sub(r"\s", "", cli("split", "--help")[1])
    assert ",".join(FORMAT_NAMES) in shown
    assert ",".join(model_names()) in shown
    assert "|".join(SPLIT_FORMATS) in shown
