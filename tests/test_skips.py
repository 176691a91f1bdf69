import shutil
import subprocess
import sys


def test_only_a_listed_skip_is_allowed(root, tmp_path):
    for name in ("conftest.py", "skips.py", "chat_server.py"):
        shutil.copy(root / "tests" / name, tmp_path)
    (tmp_path / "test_module.py").write_text("import pytest\npytest.importorskip('no_such_module')\n")
    (tmp_path / "test_cases.py").write_text(
        "import pytest\n"
        "def test_download(): pytest.skip('the download failed')\n"
        "def test_corpus(): pytest.skip('needs ../shared')\n"
    )
    command = [sys.executable, "-m", "pytest", "-q", "--fail-on-skip", "--continue-on-collection-errors", "."]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "1 failed, 1 skipped, 1 error" in done.stdout
