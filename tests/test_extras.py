import sys
from types import SimpleNamespace

import pytest

from segue import extras
from segue.errors import missing_extra

REQUIRES = ["numpy>=2", "av>=18; extra == 'audio'", 'onnx>=1.17; extra == "audio"', "lxml; extra == 'documents'"]


@pytest.mark.parametrize(
    ("installer", "has_pip", "start"),
    [
        ("pip", True, '"/my tools/python" -m pip install'),
        ("pipx", True, "pipx inject segue"),
        ("uv", False, 'uv pip install --python "/my tools/python"'),
        ("poetry", False, '"/my tools/python" -m ensurepip && "/my tools/python" -m pip install'),
    ],
)
def test_the_command_suits_the_installer(monkeypatch, tmp_path, installer, has_pip, start):
    (prefix := tmp_path / "segue").mkdir()
    if installer == "pipx":
        (prefix / "pipx_metadata.json").write_text("{}")
    distribution = SimpleNamespace(requires=REQUIRES, read_text=lambda name: f"{installer}\n")
    monkeypatch.setattr(extras, "metadata", SimpleNamespace(distribution=lambda name: distribution))
    monkeypatch.setattr(extras, "util", SimpleNamespace(find_spec=lambda name: has_pip))
    monkeypatch.setattr(sys, "prefix", str(prefix))
    monkeypatch.setattr(sys, "executable", "/my tools/python")
    assert extras.install_command("audio") == f'{start} "av>=18" "onnx>=1.17"'


def test_the_error_names_what_the_installed_extra_needs():
    message = str(missing_extra("Training", "train"))
    assert message.startswith("Training needs the 'train' extra: run  ")
    assert ('"torch' in message, '"networkx' in message, '"segue' in message) == (True, True, False)
