"""Quick tests of which transcript format an input is in. They run on every article, so they import no reader."""

import re
from collections import Counter

from segue.readers.inputs import Input
from segue.readers.transcripts.fields import TEXT

_TIME = r"(?:\d{1,4}:\d\d?:\d\d?[:;]\d{2,3}|(?:\d{1,4}:){0,2}\d{1,6}(?:[.,]\d{1,9})?)"
# Two times with an arrow, as in SRT and WebVTT, or with a comma, as in SBV.
TIMING_LINE = re.compile(
    rf"(?=[\d:;.,]{{1,30}}\s*--?>|\d{{1,3}}:\d\d:\d\d\.\d{{1,3}},\d{{1,3}}:\d\d:\d\d\.\d{{1,3}}$)"
    rf"(?P<start>{_TIME})(?:\s*--?>\s*|,(?=\d+:))(?P<end>{_TIME})(?:\s|$)"
)
SUBTITLE_SUFFIXES = (".srt", ".vtt", ".sbv")
_NOT_TYPED_TURNS = (".yaml", ".yml", ".toml", ".ini", ".cfg", ".conf", ".log", ".py", ".js", ".css")
_STAMP_IN_SECONDS = re.compile(r"\ds[\])]|\d\.\d\d+ *[-–] *\d+\.\d\d+ *[\])]")
_CELL_MARKS = str.maketrans("", "", ' "*_')
_TWO_TIMES = re.compile(r"\d[.:]\d+\"?[\t,;] ?\"?\d[\d:.,]+\"?[\t,;]")
_HEAD_LINES, _HEAD_CHARACTERS = 12, 4000
_TITLE_CHARACTERS = 200  # that may stand above the first cue

# Formats that are recognised, so that their codes never pass for speech, but are not read. The patterns are compiled
# only for a text that starts with one of the characters that these formats start with.
_UNREAD = (
    (r"Scenarist_SCC|\d\d:\d\d:\d\d[:;]\d\d\s+9[\da-f]{3} [\da-f]{4}", "Scenarist (SCC) captions"),
    (r"File Format=MacCaption_MCC", "MacCaption (MCC) captions"),
    (r"\{\d+\}\{\d*\}", "MicroDVD subtitles, which are timed in frames"),
    (r"\[\d+\]\[\d+\].*[\r\n]+\[\d+\]\[\d+\]", "MPL2 subtitles"),
    (r"(?://.*\s+)*\$(?:FontName|TapeOffset)\s*=", "Spruce STL subtitles"),
    (r'File type = "ooTextFile', "a Praat TextGrid"),
)


def unfenced(text: str) -> str:
    """Remove a byte-order mark, and the code fence around a transcript that was copied from a chat."""
    text = text.removeprefix("\ufeff")
    if "```" in text[:100] and (fenced := re.fullmatch(r"\s*+```\w*+[\r\n]++([^`]*+)```\s*+", text)):
        return fenced[1]
    return text


def sample_of(source: Input) -> str:
    """Give the start of the input, from its first character that is not white space."""
    if "```" in source.sample[:100]:
        return unfenced(source.text)[: len(source.sample)].lstrip()
    return source.sample.lstrip()


def _head(source: Input) -> list[str]:
    """Give the first lines that are not empty, up to any code fence: an article about subtitles is an article."""
    lines = sample_of(source)[:_HEAD_CHARACTERS].partition("```")[0].splitlines()
    return [line.strip() for line in lines if line.strip()][:_HEAD_LINES]


def is_timing(line: str) -> bool:
    """Say whether a line holds two clock times and nothing else, but for settings such as `align:start`."""
    match = TIMING_LINE.match(line)
    if not match or ":" not in match["start"]:
        return False
    return all(re.fullmatch(r"[\w-]+:\S+", setting) for setting in line[match.end() :].split())


def is_subtitles(source: Input) -> bool:
    sample = sample_of(source)
    if re.match(r"WEBVTT(?:\s|$)|\[INFORMATION\]", sample):
        return True
    head = _head(source)
    row = next((row for row, line in enumerate(head) if is_timing(line)), None)
    if row is None or sum(map(len, head[:row])) >= _TITLE_CHARACTERS:
        return False
    if row <= 1 or source.suffix in SUBTITLE_SUFFIXES:
        return True
    # Below a title, the cues must go on to the end, or they are an example in an article.
    after_last_cue = re.split(r"\d\s*-->\s*\d|\d,\d+:\d\d", sample)[-1]
    return len(after_last_cue) < max(300, len(sample) / 4)


def is_damaged_subtitles(source: Input) -> bool:
    """An extension decides only when the content matches no format: such a file is damaged, and is not prose."""
    if source.suffix not in (*SUBTITLE_SUFFIXES, ".ass", ".ssa", ".ttml", ".dfxp"):
        return False
    return "-->" in source.sample or re.match(r"\d+\s*[\r\n]|\Z", sample_of(source)) is not None


def is_substation(source: Input) -> bool:
    return "[" in source.sample[:500] and any(
        line.lower().startswith(("[script info]", "[events]")) for line in _head(source)[:4]
    )


def _xml_root(source: Input) -> str:
    """Give the name of the first element, in lower case and without a prefix, or "" if the text opens otherwise."""
    sample = sample_of(source)
    if not sample.startswith("<"):
        return ""
    prolog = r"<\?[^>]*+>|<!--(?:[^-]|-(?!->))*+-->|<!DOCTYPE[^\[>]*+(?:\[[^\]]*+\])?\s*>|\s"
    root = re.match(rf"(?:{prolog})*+<(?:[\w.-]+:)?([\w.-]+)[\s/>]", sample, re.I)
    return root[1].lower() if root else ""


def is_ttml(source: Input) -> bool:
    return _xml_root(source) == "tt" and re.search(r"tt(?:\s|>\s*<)", source.sample) is not None


def is_timedtext(source: Input) -> bool:
    root = _xml_root(source)
    return root == "timedtext" or (root == "transcript" and re.search(r"<text [^<>]*start=", source.sample) is not None)


def is_sami(source: Input) -> bool:
    return _xml_root(source) in ("sami", "sync")


def is_podcast_html(source: Input) -> bool:
    """A page may show times too, so most of its paragraphs must follow one."""
    if not _xml_root(source):
        return False
    timed = re.findall(
        r"<time\b[^<>]*>\s*[\d:.,]{4,14}\s*</time>\s*(?:<cite>[^<]*</cite>\s*)?<p\b", source.sample, re.I
    )
    return bool(timed) and 3 * len(timed) >= len(re.findall(r"<p\b", source.sample, re.I))


def is_lrc(source: Input) -> bool:
    """Plain `[00:01.50]words` lines are typed turns too, so this looks for what only LRC has."""
    sample, time = sample_of(source), r"\d{1,3}:\d\d(?:[.:]\d{1,3})?"
    if not (sample.startswith("[") or source.suffix == ".lrc") or not re.search(rf"\[{time}\]", sample):
        return False
    if source.suffix == ".lrc" or re.match(r"\[(?:ti|ar|al|by|au|id|re|ve|offset|length):", sample):
        return True
    return re.search(rf"\[{time}\]\[{time}\]|\[{time}\] ?<{time}>", sample) is not None


def is_json(source: Input) -> bool:
    sample = sample_of(source)
    if source.suffix in (".json", ".json3") and re.search(r'\{\s*"', sample):
        return not any(map(is_timing, _head(source)))
    if not sample.startswith(("{", "[")) or not re.match(r'\{\s*["}]|\[\s*(?:\{\s*"|\]\s*$)', sample):
        return False
    # An article may open with JSON, as its front matter. A JSON file that was cut short has no paragraphs after it.
    return re.search(r"[}\]][ \t]*[\r\n]\s{0,9}(?:[^\W\d]|[#>*<!]|- )", sample) is None


def is_table(source: Input) -> bool:
    """Look for a cell that names the words, or for two times side by side, before loading the reader."""
    head = _head(source)[:6]
    cells = (cell for line in head if len(line) < 1000 for cell in re.split(r"[\t,;|]", line)[:50] if len(cell) < 24)
    names_words = any(cell.translate(_CELL_MARKS).lower() in TEXT for cell in cells)
    if not names_words and not (head and _TWO_TIMES.search(head[0], 0, 120)):
        return False
    from segue.readers.transcripts import tables

    return tables.is_table(sample_of(source), is_named_table=source.suffix in (".tsv", ".csv"))


def is_typed_turns(source: Input) -> bool:
    """Look for time stamps or labels that come back, before loading the reader to weigh them."""
    if source.suffix in _NOT_TYPED_TURNS:
        return False
    stamps, labels = 0, Counter[str]()
    for line in sample_of(source).splitlines():
        opening = line[:120].replace("：", ":")
        if ":" in opening:
            stamps += re.search(r"\d:\d\d", opening) is not None
            labels[re.sub(r"[\d\W]+", "", opening.partition(":")[0])] += 1
        if " minute" in opening:
            stamps += re.search(r"\d minutes?,? \d\d? second", opening) is not None
        if "->" in opening and re.match(r"\[?[\d:.s ]+-+> ?\d", opening):
            stamps += 2
        elif "s]" in opening or "s)" in opening or opening.startswith(("[", "(")):
            stamps += _STAMP_IN_SECONDS.search(opening) is not None
    if stamps < 2 and (labels.total() < 3 or max(labels.values()) < 2):
        return False
    from segue.readers.transcripts import turn_evidence

    return turn_evidence.is_transcript(unfenced(source.text), source.name, source.suffix)


def unread_format(source: Input) -> str | None:
    """Name the format if it is one that Segue knows of and does not read."""
    sample = sample_of(source)
    if sample[:1].isdigit() or sample.startswith(("Scenarist", "File ", "{", "[", "//", "$")):
        return next((name for pattern, name in _UNREAD if re.match(pattern, sample)), None)
    return None


def is_other_xml(source: Input) -> bool:
    root = _xml_root(source)
    if root in ("", "html"):
        return False
    has_namespace = source.suffix not in (".md", ".markdown", ".mdx") and re.match(r"<[^<>]*\sxmlns", sample_of(source))
    return source.suffix == ".xml" or sample_of(source).startswith("<?xml") or bool(has_namespace)
