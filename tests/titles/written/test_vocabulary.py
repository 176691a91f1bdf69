import pytest

from segue.titles.written.vocabulary import Vocabulary
from segue.titles.written.writer import ordinary_words

CHAPTER = "Ada's three slugs were eating 2.5 lettuces in Zürich, and in that tone we could not stop 4 of them."


@pytest.mark.parametrize(
    ("title", "finished", "allowed"),
    [
        (" Why a slug eats lettuce", True, True),
        (" Introduction to Ada", True, True),
        (" Protecting vegetables from three slugs", True, True),
        (" Slugs in Berlin", True, False),
        (" Berlin slugs", True, False),
        (" Slugs on linux", True, False),
        (" Slugs and Tony", True, False),
        (" Slugs on windows", True, True),
        (" Slugs on Windows", True, False),
        (" Two slugs", True, False),
        (" Slugs in their hundreds", True, False),
        (" 3 slugs", True, False),
        (" 2.5 lettuces", True, True),
        (" 2.4 lettuces", True, False),
        (" 2.", False, True),
        (" Slugs\n", True, False),
        (" Lett", False, True),
        (" Lett", True, False),
        (" Lett and", False, False),
        (" Slugs in Z\ufffd", False, True),
    ],
)
def test_a_title_names_only_what_its_chapter_does(title, finished, allowed):
    assert Vocabulary(CHAPTER, ordinary_words()).allows(title, finished) == allowed
