"""Writes the titles of one document's segments, choosing among the language model's candidates."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cache

from segue.document import Document
from segue.errors import warn
from segue.models.bundled import BUNDLED
from segue.models.folder import open_folder
from segue.support.progress import progress_bar
from segue.text.characters import without_surrogates
from segue.text.languages import ENGLISH
from segue.text.stop_words import CONNECTORS
from segue.titles import make_titles, opens_with_introduction, prose_blocks
from segue.titles.casing import capitalise, is_all_capitals, title_case
from segue.titles.extracted import repeats, title_stems
from segue.titles.written.base import SMOLLM2
from segue.titles.written.language_model import LanguageModel
from segue.titles.written.prompts import Chapter, compare_chapters, content_words, make_prompt, meanings, term, tidy
from segue.titles.written.search import Candidate, search
from segue.titles.written.vocabulary import Vocabulary

METHOD, UPDATES, WORDS = "title-writer", "updates.npz", "words.json"
_QUOTED_WORDS = 440  # of a chapter, in its prompt; on dev, fewer gave worse titles, and more gave no better
_FEWEST_WORDS = 20  # a shorter segment keeps its phrase
_LONGEST_WORD = 40  # characters; this bounds the prompt, which is measured in words
_LONGEST_TITLE = 70  # characters
# In log probability. These were tuned on the dev splits of unfamiliar shows.
_WORD_BONUS, _CLOSENESS_BONUS, _SPOKEN_COST = 0.3, 6.0, 3.0
_SPOKEN = re.compile(r"\b(?:I|[Mm]e|[Mm]y|[Ww]e|[Oo]ur|us|[Yy]ou|[Yy]our)\b")  # but not "US"


@cache
def bundled_writer() -> LanguageModel:
    """Load SmolLM2 with the bundled updates, once for each process."""
    folder, _ = open_folder(BUNDLED / METHOD)
    return LanguageModel(SMOLLM2, dict(folder.array(UPDATES)))


@cache
def ordinary_words() -> list[str]:
    """Load the words that any title may use."""
    words: list[str] = open_folder(BUNDLED / METHOD)[0].json(WORDS)
    return words


def write_titles(document: Document, edges: Sequence[int], ours: Sequence[str], kept: Collection[int]) -> list[str]:
    """Title every segment but those whose indices are in `kept`. Where no candidate is fit, our own title stays."""
    if len(kept) == len(ours):
        return list(ours)
    if document.lang != ENGLISH:
        warn(f"titles are written only in English, and this text's language is {document.lang!r}; kept the phrases")
        return list(ours)
    if opens_with_introduction(document, edges):
        kept = {0, *kept}
    model = bundled_writer()
    titles = [title if index in kept else "" for index, title in enumerate(ours)]
    with progress_bar("Writing titles", "titles", len(ours)) as advance:
        for start, texts in prose_blocks(document, edges):
            chapters = compare_chapters(list(map(_readable, texts)))
            for index, (text, chapter) in enumerate(zip(texts, chapters, strict=True), start):
                if index not in kept and len(chapter.text.split()) >= _FEWEST_WORDS:
                    prompt = make_prompt(chapter, index, len(ours), _QUOTED_WORDS)
                    found = search(model, prompt, Vocabulary(chapter.text, ordinary_words()))
                    title = _first_new(rank(found, chapter), titles, index)
                    titles[index] = title_case(title, ENGLISH) if is_all_capitals(text) else title
                advance(1)
    return _with_fallbacks(document, edges, titles)


def _readable(text: str) -> str:
    text = text.lower() if is_all_capitals(text) else text
    return tidy(" ".join(word for word in without_surrogates(text).split() if len(word) <= _LONGEST_WORD))


def rank(candidates: Iterable[Candidate], chapter: Chapter) -> list[str]:
    """Order the well-formed candidates, best first.

    Probability alone favours short titles that would suit any chapter. So a title also earns a little for each word,
    and for its closeness to the whole chapter's meaning. One that reads like speech, and not like a heading, loses.
    """

    def score(candidate: Candidate) -> float:
        closeness = float(meanings([candidate.text])[0] @ chapter.meaning)
        bonus = _WORD_BONUS * len(candidate.text.split()) + _CLOSENESS_BONUS * closeness
        return candidate.log_probability + bonus - _SPOKEN_COST * bool(_SPOKEN.search(candidate.text))

    fit = [candidate for candidate in candidates if _is_well_formed(candidate.text)]
    return [capitalise(candidate.text) for candidate in sorted(fit, key=score, reverse=True)]


def _is_well_formed(title: str) -> bool:
    named = [term(word) for word in content_words(title)]
    ends_well = re.search(r"[\w?+#]$", title) and title.split()[-1] not in CONNECTORS
    return bool(named and len(set(named)) == len(named) and ends_well and len(title) <= _LONGEST_TITLE)


def _first_new(ranked: Sequence[str], titles: Sequence[str], index: int) -> str:
    used = set(map(title_stems, titles[max(0, index - 200) : index + 200]))
    neighbours = titles[max(0, index - 1) : index + 2]
    return next((title for title in ranked if title_stems(title) not in used and not repeats(title, neighbours)), "")


def _with_fallbacks(document: Document, edges: Sequence[int], titles: Sequence[str]) -> list[str]:
    """Pick phrases afresh for the segments without a title, so that they too repeat no written neighbour."""
    return make_titles(document, edges, {first: title for first, title in zip(edges, titles, strict=False) if title})
