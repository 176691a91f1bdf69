"""Judges how far each candidate phrase is from a whole noun phrase, which is what reads as a title."""

import re
from collections.abc import Callable, Container
from functools import lru_cache

import numpy as np

from segue.support.arrays import Bools, Floats, running_total
from segue.text.languages import ENGLISH
from segue.titles.lexicon import WordClass, english_lexicon
from segue.titles.phrases import Phrases

# What each flaw takes from the ranker's score.
UNGRAMMATICAL, INCOMPLETE, WEAK = 8.0, 3.0, 1.5

_VOWELS = frozenset("aeiouy")
_ARTICLES = frozenset(["a", "an", "the"])
_SUBJECTS = frozenset("i we you he she they will would can could should might must don't didn't doesn't can't".split())
_BEFORE_VERB = _SUBJECTS | {"to", "it", "that", "who", "which", "not", "just", "let's", "also", "gonna"}
_OPENS_OBJECT = _ARTICLES | frozenset("his their its your our my them me us him it this these those".split())
_VAGUE_MODIFIERS = frozenset(
    """different good better best bad certain whole entire interesting important specific particular various actual
    real big huge amazing possible similar next last first second extra main relevant simple easy fair""".split()
)
_VAGUE_NOUNS = frozenset(
    """part parts type types kinds sense idea way ways time times day days week year years minute minutes point case
    side couple example question people person fact terms end place morning afternoon evening night today tonight
    two three four five six seven eight nine ten hundred thousand million billion percent""".split()
)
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


def flaws(phrases: Phrases, lang: str) -> Floats:
    """Give each phrase the summed cost of its flaws. In a language without rules here, every cost is zero."""
    if lang == ENGLISH:
        return _english_flaws(phrases)
    if lang == "de":
        costs = _german_flaws(phrases)
    elif lang in _VERB_ENDINGS:
        costs = _romance_flaws(phrases, lang)
    else:
        return np.zeros(len(phrases.first))
    vague = _words_in(phrases, _VAGUE_FOREIGN_NOUNS)
    return costs + INCOMPLETE * (vague[phrases.first] | vague[phrases.last])


def _words_where(phrases: Phrases, test: Callable[[str], object]) -> Bools:
    """Mark the words of the text that pass a test, which sees each distinct word once and in lower case."""
    passed: Bools = np.array([bool(test(word)) for word in phrases.spellings])[phrases.types]
    return passed


def _words_in(phrases: Phrases, words: Container[str]) -> Bools:
    return _words_where(phrases, words.__contains__)


def _previous(marks: Bools) -> Bools:
    return np.concatenate([marks[-1:], marks[:-1]])


def _next(marks: Bools) -> Bools:
    return np.concatenate([marks[1:], marks[:1]])


def _count_before_last(phrases: Phrases, marks: Bools) -> Floats:
    """Count each phrase's marked words, apart from its last."""
    totals = running_total(marks.astype(np.int64))
    return (totals[phrases.last] - totals[phrases.first]).astype(np.float64)


def _share_of_uses(phrases: Phrases, marks: Bools) -> Floats:
    """For each word of the text, give the share of all its uses that are marked."""
    shares: Floats = np.bincount(phrases.types, marks) / np.bincount(phrases.types)
    return shares[phrases.types]


@lru_cache(maxsize=2**16)
def _english_traits(word: str) -> bytes:
    """Pack a word's class, and whether it has each of eight traits, so that each word is looked up only once."""
    roles = [word in _ARTICLES, word in _SUBJECTS, word in _BEFORE_VERB, word in _OPENS_OBJECT]
    is_ing_form = word.endswith("ing") and not _VOWELS.isdisjoint(word[:-3])  # "bring" is not one
    forms = [is_ing_form, word.endswith("ed"), word in _VAGUE_NOUNS, word in _VAGUE_MODIFIERS]
    return bytes([english_lexicon().class_of(word), *roles, *forms])


def _english_flaws(phrases: Phrases) -> Floats:
    first, last, content, name = phrases.first, phrases.last, phrases.content, phrases.capitalised & phrases.content
    traits = np.frombuffer(b"".join(map(_english_traits, phrases.spellings)), np.uint8).reshape(-1, 9)
    traits = traits.T.take(phrases.types, axis=1)
    classes = traits[0]
    article, subject, before_verb, opens_object, ends_in_ing, ends_in_ed, vague_noun, vague_modifier = traits[1:] > 0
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

    faults = _count_before_last(phrases, misplaced) - (gerund & misplaced)[first] * (last > first) + ~noun[last]
    cuts_name = (name[first] & name[first - 1]) | (name[last] & name[last + 1])
    plain_noun = noun & (classes == WordClass.NOUN) & ~ends_in_ing & ~vague_noun
    costs: Floats = (
        UNGRAMMATICAL * faults
        + INCOMPLETE * (cuts_name | plain_noun[last + 1])
        + INCOMPLETE * (vague_noun[last] | vague_modifier[first])
        + WEAK * plain_noun[first - 1]
        + WEAK * ((first == last) & ~name[first])
        + WEAK * _count_before_last(phrases, vague_noun | vague_modifier)
    )
    return costs


def _german_flaws(phrases: Phrases) -> Floats:
    """German capitalises its nouns. In captions without capitals, a noun is a word that follows an article."""
    first, last, content = phrases.first, phrases.last, phrases.content
    if phrases.capitalised.mean() > 0.04:
        noun = content & (phrases.capitalised | (_share_of_uses(phrases, phrases.capitalised) > 0.5))
    else:
        after_article = _previous(_words_in(phrases, _BEFORE_NOUN["de"].split()))
        noun = content & (_share_of_uses(phrases, after_article) > 0.3)
    adjective = _words_where(phrases, re.compile(r"e[nrsm]?$").search) & _next(content)
    declined = _words_where(phrases, re.compile(r"e[nm]$").search) & ~noun  # it needs the words that came before it
    before_article = content & _next(_words_in(phrases, {"die", "das", "den", "dem", "ein", "eine"}))
    faults = _count_before_last(phrases, (content & ~noun & ~adjective) | before_article) + ~noun[last]
    costs: Floats = UNGRAMMATICAL * faults + INCOMPLETE * declined[first] + WEAK * (noun[last + 1] | noun[first - 1])
    return costs


def _romance_flaws(phrases: Phrases, lang: str) -> Floats:
    """A noun phrase begins with its noun, a word that is capitalised or that somewhere follows a determiner."""
    first, last, content = phrases.first, phrases.last, phrases.content
    determined = _previous(_words_in(phrases, _BEFORE_NOUN[lang].split())) | phrases.elided
    noun = content & (phrases.capitalised | (_share_of_uses(phrases, determined) > 0.25))
    verb = content & ~noun & _words_where(phrases, re.compile(_VERB_ENDINGS[lang]).search)
    before_article = content & _next(_words_in(phrases, {"el", "la", "le", "les", "los", "las", "o", "os", "un", "um"}))
    before_article |= content & _next(_words_in(phrases, {"una", "une", "uma"}))
    faults = _count_before_last(phrases, verb | before_article) + verb[last] + ~noun[first]
    costs: Floats = UNGRAMMATICAL * faults + WEAK * (content & ~verb)[last + 1]
    return costs
