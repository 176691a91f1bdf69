"""Works out the command that adds an extra to this installation of Segue, however that was made."""

import os
import sys
from importlib import metadata, util


def install_command(extra: str) -> str:
    """Give a command that installs an extra's dependencies, by their own names, beside the Segue that is running.

    It does not name Segue itself, because the clone or the address that Segue came from may be gone.
    """
    try:
        distribution = metadata.distribution("segue")
    except metadata.PackageNotFoundError:  # run from the source, without being installed
        return f'pip install ".[{extra}]"'
    listed = (line.partition(";") for line in distribution.requires or ())
    needs = " ".join(f'"{name.strip()}"' for name, _, marker in listed if f"'{extra}'" in marker.replace('"', "'"))
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    if os.path.isfile(os.path.join(sys.prefix, "pipx_metadata.json")):
        return f"pipx inject {os.path.basename(sys.prefix)} {needs}"
    if util.find_spec("pip"):
        return f"{python} -m pip install {needs}"
    if (distribution.read_text("INSTALLER") or "").strip() == "uv":
        return f"uv pip install --python {python} {needs}"
    return f"{python} -m ensurepip && {python} -m pip install {needs}"
