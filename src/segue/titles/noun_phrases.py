"""Judges how far each candidate phrase is from a whole noun phrase, which is what reads as a title."""

import re
from collections.abc import Callable, Container

import numpy as np

from segue.support.arrays import Bools, Floats, Ints, running_total
from segue.text.languages import ENGLISH
from segue.titles.lexicon import WordClass
from segue.titles.words import Words

# What each flaw costs. The ranker reads their sum.
UNGRAMMATICAL, INCOMPLETE, WEAK = 8.0, 3.0, 1.5

_VAGUE_FOREIGN_NOUNS = frozenset(
    """thema themen frage fragen zeit episode folge punkt teil seite art ende anfang tag jahr jahre moment richtung
    tema temas pregunta parte momento tiempo día año años forma manera caso punto lado sujet question partie temps jour
    an ans façon manière cas point côté niveau assunto pergunta tempo dia ano anos jeito maneira ponto""".split()
)
# The words after which a noun comes, and the endings of verbs and adverbs, in the languages that have lists of filler.
_BEFORE_NOUN = {
    "de": "der die das des dem den ein eine einer eines einen einem im vom zum zur beim",
    "es": "el la los las un una unos unas del al de su sus mi tu este esta nuestro nuestra",
    "fr": "le la les un une des du de au aux ce cet cette ces mon ma mes son sa ses notre votre vos leur",
    "pt": "o a os as um uma do da dos das de no na nos nas ao pelo pela seu sua meu minha esse essa",
}
_VERB_ENDINGS = {
    "es": r"(?:[aeií]r(?:se|l[oae]s?|me|te|nos)?|[ae]ndo|[aei]mos|aban?|aron|ieron|mente|[óé])$",
    "fr": r"(?:er|ir|ez|ai[st]|aient|[^i]ons|ent)$",
    "pt": r"(?:[aei]r|[aei]ndo|[aei]mos|avam?|[aei]ram|mente|ou|ei|-se)$",
}


def flaws(words: Words, first: Ints, last: Ints) -> Floats:
    """Give the summed cost of the flaws of each phrase, which runs from a word of `first` to one of `last`.

    In a language without rules here, every cost is zero.
    """
    lang = words.lang
    if lang == ENGLISH:
        return _english_flaws(words, first, last)
    if lang == "de":
        costs = _german_flaws(words, first, last)
    elif lang in _VERB_ENDINGS:
        costs = _romance_flaws(words, first, last)
    else:
        return np.zeros(len(first))
    vague = _words_in(words, _VAGUE_FOREIGN_NOUNS)
    return costs + INCOMPLETE * (vague[first] | vague[last])


def _words_where(words: Words, test: Callable[[str], object]) -> Bools:
    """Mark the words of the text that pass a test, which sees each distinct word once and in lower case."""
    distinct, places = words.distinct
    passed: Bools = np.array([bool(test(word)) for word in distinct])[places]
    return passed


def _words_in(words: Words, listed: Container[str]) -> Bools:
    return _words_where(words, listed.__contains__)


def _previous(marks: Bools) -> Bools:
    return np.concatenate([marks[-1:], marks[:-1]])


def _next(marks: Bools) -> Bools:
    return np.concatenate([marks[1:], marks[:1]])


def _count_before_last(first: Ints, last: Ints, marks: Bools) -> Floats:
    """Count each phrase's marked words, apart from its last."""
    totals = running_total(marks.astype(np.int64))
    return (totals[last] - totals[first]).astype(np.float64)


def _share_of_uses(words: Words, marks: Bools) -> Floats:
    """For each word of the text, give the share of all its uses that are marked."""
    _, places = words.distinct
    shares: Floats = np.bincount(places, marks) / np.bincount(places)
    return shares[places]


def _english_flaws(words: Words, first: Ints, last: Ints) -> Floats:
    content, name, traits = words.content, words.capitalised & words.content, words.english
    classes = traits[0]
    ends_in_ing, ends_in_ed, article, subject, before_verb, opens_object, vague_noun, vague_modifier = traits[1:] > 0
    placed_as_verb = _previous(before_verb) | _next(opens_object)
    verb = (classes >= WordClass.VERB) | ((classes == WordClass.NOUN_OR_VERB) & placed_as_verb)
    verb = (verb | _previous(subject)) & content & ~name
    noun = content & ~verb & ((classes != WordClass.ADJECTIVE) | (name & _previous(name)))
    # "Building a team" may open a title, and "the shared cache" may stand in one.
    gerund = ends_in_ing & (_next(article) | (verb & _next(content)))
    participle = ends_in_ed & _previous(article) & _next(content)
    before_connector = content & ~_next(content)
    misplaced = (verb & ~participle) | (before_connector & (~noun | _next(article)))
    vague_noun &= ~(name & _previous(name))
    vague_modifier &= ~name

    faults = _count_before_last(first, last, misplaced) - (gerund & misplaced)[first] * (last > first) + ~noun[last]
    cuts_name = (name[first] & name[first - 1]) | (name[last] & name[last + 1])
    plain_noun = noun & (classes == WordClass.NOUN) & ~ends_in_ing & ~vague_noun
    costs: Floats = (
        UNGRAMMATICAL * faults
        + INCOMPLETE * (cuts_name | plain_noun[last + 1])
        + INCOMPLETE * (vague_noun[last] | vague_modifier[first])
        + WEAK * plain_noun[first - 1]
        + WEAK * ((first == last) & ~name[first])
        + WEAK * _count_before_last(first, last, vague_noun | vague_modifier)
    )
    return costs


def _german_flaws(words: Words, first: Ints, last: Ints) -> Floats:
    """German capitalises its nouns. In captions without capitals, a noun is a word that follows an article."""
    content = words.content
    if words.capitalised.mean() > 0.04:
        noun = content & (words.capitalised | (_share_of_uses(words, words.capitalised) > 0.5))
    else:
        after_article = _previous(_words_in(words, _BEFORE_NOUN["de"].split()))
        noun = content & (_share_of_uses(words, after_article) > 0.3)
    adjective = _words_where(words, re.compile(r"e[nrsm]?$").search) & _next(content)
    declined = _words_where(words, re.compile(r"e[nm]$").search) & ~noun  # it needs the words that came before it
    before_article = content & _next(_words_in(words, {"die", "das", "den", "dem", "ein", "eine"}))
    faults = _count_before_last(first, last, (content & ~noun & ~adjective) | before_article) + ~noun[last]
    costs: Floats = UNGRAMMATICAL * faults + INCOMPLETE * declined[first] + WEAK * (noun[last + 1] | noun[first - 1])
    return costs


def _romance_flaws(words: Words, first: Ints, last: Ints) -> Floats:
    """A noun phrase begins with its noun, a word that is capitalised or that somewhere follows a determiner."""
    content = words.content
    determined = _previous(_words_in(words, _BEFORE_NOUN[words.lang].split())) | words.elided
    noun = content & (words.capitalised | (_share_of_uses(words, determined) > 0.25))
    verb = content & ~noun & _words_where(words, re.compile(_VERB_ENDINGS[words.lang]).search)
    before_article = content & _next(_words_in(words, {"el", "la", "le", "les", "los", "las", "o", "os", "un", "um"}))
    before_article |= content & _next(_words_in(words, {"una", "une", "uma"}))
    faults = _count_before_last(first, last, verb | before_article) + verb[last] + ~noun[first]
    costs: Floats = UNGRAMMATICAL * faults + WEAK * (content & ~verb)[last + 1]
    return costs
