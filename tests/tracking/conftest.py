import pytest

import segue

DAYS = [
    "# A\nThe ferry Marigold ran aground on Skerry reef.\n# B\nMayor Okonkwo opened the vote on the library budget.\n",
    "# A\nBakers report a shortage of rye flour.\n# B\nTugs pulled the Marigold off Skerry reef at high tide.\n",
    "# A\nThe library budget passed, and Okonkwo thanked the council.\n# B\nThe ferry Marigold sails again.\n",
]


@pytest.fixture
def files(tmp_path):
    for day, text in enumerate(DAYS):
        (tmp_path / f"{day}.md").write_text(text)
    return sorted(tmp_path.iterdir())


@pytest.fixture
def results(segmenter, files):
    return list(segmenter.pipe(map(segue.read, files)))
