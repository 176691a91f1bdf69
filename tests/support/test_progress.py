import io
import sys

import pytest

from segue.support import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(("stream", "shown"), [(Terminal, True), (io.StringIO, False)])
def test_a_run_shows_a_bar_only_on_a_terminal(cli, talk_path, monkeypatch, stream, shown):
    monkeypatch.setattr(progress, "_DELAY_SECONDS", 0)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", stderr := stream())
        assert cli("chunk", talk_path, talk_path)[0] == 0
    assert ("0/2" in stderr.getvalue()) == shown
