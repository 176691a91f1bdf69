"""Which language a text is in: by its script, and then by its commonest words."""

import re
from collections import Counter, defaultdict

from segue.errors import InputError, OptionName
from segue.support.files import shorten

ENGLISH, UNDETERMINED = "en", "und"

# Words that are frequent in a language, and seldom anything but function words in the others of its script.
_COMMON = {
    "en": "the and of to that is it you with this for are was have not be we they from which by at or his in a i",
    "de": "der die das und ist nicht von mit sich auf für ein eine dem den auch wird wurde ich zu im wir sie dass",
    "nl": "de het een van en is dat niet voor met zijn op je ook wordt ik te aan naar maar werd deze om bij",
    "fr": "le la les des et est de un une que qui pour dans pas du vous ce sur avec au je nous sont à en il",
    "es": "el la los las de que y en un una es por para con del se no al como su lo más pero está fue",
    "pt": "o os de que e em um uma é do da para com não dos das se na no por você mais ao são foi",
    "it": "il la di che e è un una per non del della con sono le gli si nel alla più anche come ha dei",
    "ca": "el la els les de que i és un una per amb del no als més aquest però són va",
    "ro": "și şi în de la este cu pentru că nu un o din care pe sau mai să sunt fost",
    "sv": "och att det är som en på för av med inte till den har jag ett om var från",
    "da": "og at det er som en på for af med ikke til den har jeg et blev fra hvad",
    "nb": "og å det er som en på for av med ikke til den har jeg et ble fra hva",
    "fi": "ja on ei että se oli kun mutta myös ovat tai joka hän kanssa niin ole sen tämä",
    "et": "ja on ei et see oli kui aga ka mis või ning oma ta seda siis",
    "pl": "i w nie na się z że jest jak o po ale przez od dla są oraz czy który",
    "cs": "a se na je že v s z pro ale jako jsou který byl nebo také jsem při",
    "sk": "a sa na je že v s z pre ale ako sú ktorý bol alebo aj som pri",
    "sl": "in je se na za da v so ki z pa tudi ali bil kot ne sem",
    "hr": "i je se na za da u su od koji ili kao što nije bio iz ali",
    "hu": "a az és hogy nem is egy van meg ez vagy volt de csak mint már",
    "tr": "ve bir bu için ile de da olarak daha çok olan gibi ne veya ama değil",
    "id": "yang dan di untuk dengan ini itu dari tidak anda dalam akan ke pada adalah atau",
    "vi": "và của là có không được các trong một cho những với người này để bạn",
    "lt": "ir yra kad į su iš buvo bet tai kaip ar nuo apie",
    "lv": "un ir ka ar uz no par bija bet tas kā vai arī",
    "ru": "и в не на что с это как по для он из но вы или был к если чтобы",
    "uk": "і в не на що з це як та для він із але ви або був до якщо щоб",
    "bg": "и в не на че с това като за да се от е са по или ще",
    "sr": "и у не на да је се за од су са као што или који био",
    "ar": "في من على أن إلى عن التي هذا مع ما لا أو",
    "fa": "و در به از که را این است با برای آن یک",
    "ur": "کے میں کی ہے اور سے کو کا نے یہ ہیں",
}
COMMON_WORDS = {lang: frozenset(words.split()) for lang, words in _COMMON.items()}
_USERS: defaultdict[str, list[str]] = defaultdict(list)
for _lang, _words in COMMON_WORDS.items():
    for _word in _words:
        _USERS[_word].append(_lang)

# Each script's letters, the language taken when its words do not decide, and what a letter weighs against a
# Latin one.
_SCRIPTS = (
    ("\u3040-\u30ff\u4e00-\u9fff", "zh", 3),
    ("\uac00-\ud7af", "ko", 2),
    ("\u0400-\u052f", "ru", 1),
    ("\u0600-\u06ff\u0750-\u077f", "ar", 1),
    ("\u0370-\u03ff", "el", 1),
    ("\u0590-\u05ff", "he", 1),
    ("\u0530-\u058f", "hy", 1),
    ("\u0900-\u097f", "hi", 1),
    ("\u0980-\u09ff", "bn", 1),
    ("\u0a80-\u0aff", "gu", 1),
    ("\u0b80-\u0bff", "ta", 1),
    ("\u0e00-\u0e7f", "th", 1),
    ("\u1000-\u109f", "my", 1),
    ("\u10a0-\u10ff", "ka", 1),
    ("\u0780-\u1dff\u2d30-\u2ddf\ua000-\ua6ff", UNDETERMINED, 1),
)
_SAMPLES, _SAMPLE_CHARACTERS = 4, 700
_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).isalpha())
_CODE = re.compile(r"([A-Za-z]{2,3})(?:[-_][\w-]+)?")


def check_language(lang: str | None) -> str | None:
    """Check a language code, and reduce it to its plain form: "de-DE" and "DE" both become "de"."""
    if lang is None:
        return None
    if not isinstance(lang, str) or not (code := _CODE.fullmatch(lang)):
        raise InputError(
            OptionName("lang", shorten(lang)), " is not a language code; give one such as en, de or zh, or leave it out"
        )
    return code[1].lower()


def guess(text: str) -> str:
    """Guess the language from samples throughout the text, so that a foreign title or quotation does not decide."""
    if len(text) > _SAMPLES * _SAMPLE_CHARACTERS:
        starts = (len(text) * (2 * part + 1) // (2 * _SAMPLES) - _SAMPLE_CHARACTERS // 2 for part in range(_SAMPLES))
        text = " ".join(text[start : start + _SAMPLE_CHARACTERS] for start in starts)
    words = Counter(text.lower().split())
    if not text.isascii() and (by_script := _by_script(text)):
        return _by_words(words, by_script, latin=False) if by_script in ("ru", "ar") else by_script
    lang = _by_words(words, ENGLISH, latin=True)
    if lang == ENGLISH and not text.isascii():  # many accents and few English words: a language that is not listed
        accented = len(re.findall("[\u00c0-\u024f\u1e00-\u1eff]", text))
        if accented > max(10, len(text) / 100) and 12 * sum(map(words.__getitem__, COMMON_WORDS[lang])) < words.total():
            return UNDETERMINED
    return lang


def _by_script(text: str) -> str | None:
    others = re.sub("[\x00-\u036f\u1e00-\u2bff]+", "", text)
    latin = len(text.encode("ascii", "ignore").translate(None, _NOT_LETTERS))
    if 6 * len(others) <= latin:  # too few at any weight
        return None
    counts = [(weight * len(re.findall(f"[{letters}]", others)), lang) for letters, lang, weight in _SCRIPTS]
    most, lang = max(counts, key=lambda pair: pair[0])
    if 2 * most <= latin:
        return None
    return "ja" if lang == "zh" and 30 * len(re.findall("[\u3040-\u30ff]", others)) > most else lang


def _by_words(words: Counter[str], default: str, latin: bool) -> str:
    """Guess the language by its common words. Each counts twice at most, so that one word cannot decide."""
    scores: defaultdict[str, float] = defaultdict(float, {default: 0.0})
    for word in sorted(words.keys() & _USERS.keys()):
        if (word[0] < "\u0370") == latin:
            for lang in _USERS[word]:
                scores[lang] += min(2, words[word] ** 0.5)
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] > 1.1 * scores[default] + 2 else default
