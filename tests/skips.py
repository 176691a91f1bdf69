"""The option --fail-on-skip, with which a test that cannot run is a failure unless its reason is listed here."""

import pytest

ALLOWED = {
    "../shared": "The corpora may not be redistributed, so most clones lack them.",
    "SEGUE_TEST_LLM": "It needs a chat server that is already running, with a model of the tester's choice.",
}


class FailOnSkip:
    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self):
        return _failed_if_skipped((yield))

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self):
        return _failed_if_skipped((yield))


def _failed_if_skipped(report):
    if report.skipped and not hasattr(report, "wasxfail"):
        reason = report.longrepr[-1]
        if not any(words in reason for words in ALLOWED):
            report.outcome, report.longrepr = "failed", f"{reason}, which --fail-on-skip does not allow"
    return report
