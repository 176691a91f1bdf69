# shellcheck shell=bash
# Shared by the test scripts, which also run in Git Bash on Windows.

# Puts a virtual environment first on the PATH, and makes it if need be. PYTHON names the interpreter to make it from.
use_environment() {
    [ -f "$1/pyvenv.cfg" ] || "${PYTHON:-$(command -v python3 || echo python)}" -m venv "$1"
    local folder
    folder=$(cd "$1" && pwd)
    export VIRTUAL_ENV=$folder PATH="$folder/bin:$folder/Scripts:$PATH"
}
