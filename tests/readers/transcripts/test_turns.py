"""Typed transcripts. Each layout is that of a real export, filled with one invented conversation."""

import itertools
import warnings

import pytest

import segue

NAMES = ("Mira Holt", "Owen Pike")
SPEECH = (
    "We moved the hives on Monday, before the rain came in over the hills.",
    "Did the queen settle in, or is she still restless?",
    "She did, and she is laying well in the lower box.",
    "Then we can order more frames from the usual shop.",
    "I will ring them at 10:30 tomorrow and ask for twenty.",
    "Good, and ask what the smokers cost this year.",
    "They were cheap in the spring, as far as I recall.",
    "That settles it, so thank you all for coming.",
)
STARTS = (2, 9, 17, 24, 33, 61, 68, 75)
NOTES = "The hives were moved, and more frames will be ordered from the shop before the end of the month. " * 12


def typed(turn, above="", below="", names=NAMES, speech=SPEECH):
    """Fill a layout. `turn` is a format string for one turn."""
    turns = []
    for number, (name, words, start) in enumerate(zip(itertools.cycle(names), speech, STARTS), 1):
        minutes, seconds = divmod(start, 60)
        times = {
            "short": f"{minutes}:{seconds:02}",
            "padded": f"{minutes:02}:{seconds:02}",
            "long": f"00:{minutes:02}:{seconds:02}",
            "long_end": f"00:{minutes:02}:{seconds + 5:02}",
            "wall": f"14:{minutes:02}:{seconds:02}",
            "spoken": f"{minutes} minute{'' if minutes == 1 else 's'} {seconds} second{'' if seconds == 1 else 's'}",
        }
        initials = "".join(word[0] for word in name.split())
        fields = {"n": number, "name": name, "initials": initials, "words": words, "m": minutes, "s": seconds}
        turns.append(turn.format(start=start, end=start + 5, **fields, **times))
    return above + "".join(turns) + below


def turns_of(document):
    """Give each turn's speaker, start and words."""
    firsts = [0, *document.paragraphs.tolist()]
    starts = [round(document.times[first][0]) if document.times else None for first in firsts]
    speakers = [document.speakers[first] if document.speakers else None for first in firsts]
    return list(zip(speakers, starts, document.text.split("\n\n"), strict=True))


def expected(names=NAMES, origin=0, speech=SPEECH):
    starts = [None if origin is None else start - origin for start in STARTS]
    return list(zip(itertools.cycle(names), starts, speech))


TEAMS_TITLE = "Hives-20260226_130306-Meeting Recording\n\nFebruary 26, 2026, 6:03PM\n\n1m 23s\n\n"
MEET_FOOTER = "### **Transcription ended after 00:01:20**\n\n*This editable transcript was computer generated.*\n"
TIMED = {
    "teams": typed(
        "{name}   {short}\n{words}\n\n",
        TEAMS_TITLE + "Mira Holt started transcription\n\n",
        "Mira Holt stopped transcription\n",
    ),
    "teams, one space": typed("{name} {short}\n{words}\n\n", "Transcript\n9 October 2025, 08:33am\n\n"),
    "teams, pandoc": typed("**{name}** {short}\\\n{words}\n\n", TEAMS_TITLE),
    "teams, pictures": typed('![](media/image{n}.png){{width="0.3in"}}\\\n**{name}** {short}\\\n{words}\n\n'),
    "teams, german": typed(
        "{name}   {short}\n{words}\n\n",
        "Transkript\n9. Oktober 2025, 08:33AM\n\nMira Holt Transkription gestartet\n\n",
        "Mira Holt Transkription beendet\n",
    ),
    "teams, pane": typed(
        "{initials}\n\n{name}\n{spoken}{short}\n{name} {spoken}\n{words}\n\n", "AI-generated content may be incorrect\n"
    ),
    "teams, older": typed("0:{m}:{s}.0 --> 0:{m}:{s}.900\n{name}\n{words}\n", "Hive meeting\n"),
    "teams, live captions": typed("[{padded}] {name}\n    {words}\n"),
    "meet": typed(
        "### {long} {{#{long}}}\n\n\xa0  \n**{name}:** {words}  \n\n", "## Hives \\- Transcript\n", MEET_FOOTER
    ),
    "meet, spanish": typed(
        "{long}\n\n{name}: {words}\n",
        "25 oct 2025\nReunión del 25 oct 2025 a las 16:01 CST - Transcripción\n",
        "La transcripción finalizó después de 00:01:20\n\nEsta transcripción editable se generó por computadora.\n",
    ),
    "otter": typed(
        "{name}  {padded}\n{words}\n\n",
        "Hives\nTue, Nov 3, 2026 9:30AM • 1:20\n\nSUMMARY KEYWORDS\nhives, queen\n\nSPEAKERS\nMira Holt, Owen Pike\n\n",
        "Transcribed by https://otter.ai\n",
    ),
    "descript": typed("[{long}] **{name}:** {words}\n\n", "Episode 17\n===\n\n"),
    "descript, stamp inside": typed("**{name}:** [{long}] {words}\n\n"),
    "descript, bold stamp": typed("**[{long}] {name}:** {words}\n\n"),
    "descript, escaped": typed("\\[{long}\\] **{name}:** {words}\n\n"),
    "rev": typed("{name} ({padded}):\n{words}\n\n"),
    "rev, colon first": typed("{name}: ({padded})\n{words}\n\n"),
    "rev, bold link": typed("**{name} (**[{padded}](https://example.com/t?ts={start})**):**\n{words}\n"),
    "rev, spaced link": typed("{name}: ( [{padded}](https://example.com/t?ts={start}) )\n{words}\n\n"),
    "rev, link": typed("{name}: [{padded}](https://example.com/t?ts={start}) {words}\n\n"),
    "rev, columns": typed("{name}:\t{long}\t{words}\n"),
    "faster-whisper, labelled": typed("[{start}.00s -> {end}.00s] {name}: {words}\n"),
    "faster-whisper, name first": typed("[{name}][{start}.00s -> {end}.00s] {words}\n"),
    "seconds after a name": typed("{name} [{start}.0s - {end}.0s]: {words}\n"),
    "seconds in round brackets": typed("({start}.00 - {end}.00) {name}: {words}\n"),
    "one time in seconds": typed("[{start}.0s] {name}: {words}\n"),
    "range, wide comma": typed("{long}-{long_end}，{name}：\n\n    {words}\n\n"),
    "range, bracketed name": typed("[{long}.000 --> {long_end}.000] [{name}] {words}\n"),
    "range and name above": typed("{name} {long} - {long_end}\n{words}\n\n"),
    "name on the line above": typed("{name}\n{padded}\n{words}\n\n"),
    "name on the line below": typed("{long}\n{name}\n{words}\n\n"),
    "name and colon below": typed("{long}\n{name}:\n{words}\n\n"),
    "name after the stamp": typed("{long} {name}\n{words}\n\n", "Audio file\nhives.mp3\nTranscript\n"),
    "name and bar": typed("{name} | {padded}\n{words}\n\n"),
    "name and dash": typed("{name} - {padded}\n{words}\n\n"),
    "fathom": typed("{short} - {name} (Hives Ltd)\n  {words}\n\n").replace(" (Hives Ltd)", ""),
    "stamp in code": typed("`{long}` **{name}:** {words}\n\n"),
    "stamp in italics": typed("**{name}** _{long}_\n\n{words}\n\n"),
    "in a quotation": typed("> **{name}** ({padded}): {words}\n>\n"),
    "in a list": typed("- [{long}] {name}: {words}\n"),
    "names as headings": typed("### {name} ({padded})\n\n{words}\n\n", "# Hives\n\n"),
    "rev, table": typed("| {name}: | {padded} | {words} |\n", "| | | |\n|---|---|---|\n"),
    "numbered": typed("{n}. [{long}] {name}: {words}\n"),
}
WALL_CLOCK = {
    "zoom captions": typed("[{name}] {wall}\n{words}\n\n"),
    "zoom, labelled": typed("{wall} {name}: {words}\n"),
    "zoom, name and time": typed("{name} {wall}\n{words}\n\n"),
    "zoom chat": typed("{wall} From {name} to Everyone:\n\t{words}\n"),
    "twelve hours": typed("[2:{padded} PM] {name}: {words}\n"),
}
UNTIMED = {
    "plain": typed("{name}: {words}\n"),
    "bold": typed("**{name}:** {words}\n\n", "# Hives\n\n"),
    "bold, colon outside": typed("**{name}**: {words}\n\n"),
    "label above": typed("{name}:\n{words}\n\n"),
}


@pytest.mark.parametrize("layout", TIMED)
def test_a_timed_layout(layout):
    assert turns_of(segue.parse(TIMED[layout])) == expected()


@pytest.mark.parametrize("layout", WALL_CLOCK)
def test_times_of_day_count_from_the_first(layout):
    assert turns_of(segue.parse(WALL_CLOCK[layout])) == expected(origin=STARTS[0])


@pytest.mark.parametrize("layout", UNTIMED)
def test_an_untimed_layout(layout):
    assert turns_of(segue.parse(UNTIMED[layout])) == expected(origin=None)


@pytest.mark.parametrize(
    "name",
    [
        "Pike, Owen (Hives/UK)",
        'Owen "Buzz" Pike, Jr.',
        "Owen Pike [he/him]",
        "owen pike",
        "liberuum - Powerhouse",
        "Collective grou...",
        "Owen's iPhone (2)",
        "鶴丸真也_turumaru shinnya",
        "Owen Pike 🐝",
        "+44 20 7946 0000",
        "owen.pike@example.com",
        "Conference Room 4 (Second Floor) | Hives & Honey Ltd.",
        "Speaker_01",
    ],
)
@pytest.mark.parametrize(
    "turn",
    [
        "[{name}] {long}\n{words}\n\n",
        "{name}   {short}\n{words}\n\n",
        "{name} ({padded}):\n{words}\n\n",
        "[{long}] {name}: {words}\n",
        "{long}\n\n**{name}:** {words}\n\n",
        "{name}:\t{long}\t{words}\n",
    ],
    ids=["zoom", "teams", "rev", "descript", "meet", "columns"],
)
def test_names_of_any_kind(turn, name):
    names = (NAMES[0], name)
    document = segue.parse(typed(turn, names=names))
    assert [(speaker, words) for speaker, _, words in turns_of(document)] == [(a, b) for a, _, b in expected(names)]


def test_a_guest_who_speaks_once_has_an_unusual_name():
    content = TIMED["teams, one space"] + "bee keeper 1:20\nGoodbye.\n"
    assert turns_of(segue.parse(content)) == [*expected(), ("bee keeper", 80, "Goodbye.")]


@pytest.mark.parametrize("break_", ["\\\n", "  \n", "<br>\n"])
def test_markdowns_line_breaks_are_not_speech(break_):
    speech = [words.replace(", ", f",{break_}") for words in SPEECH]
    assert turns_of(segue.parse(typed("**{name}** {short}\\\n{words}\n\n", speech=speech))) == expected()


def test_zooms_stamps_inside_a_turn():
    content = WALL_CLOCK["zoom captions"].replace("or is she", "\n14:00:12 or is she")
    document = segue.parse(content.replace("in the lower", "14:00:20 in the lower"))
    assert turns_of(document) == expected(origin=STARTS[0])


SHOW_NOTES = (
    "**Resources:**\n\n- [Moving a hive](https://example.com/a) [09:56]\n- [Queens](https://example.com/b) | [16:07]\n"
    "- [Frame Sizes](https://example.com/c) [01:53]\n- [Smokers](https://example.com/d) [24:33]\n\n"
)
ABOVE = {
    "gemini's notes": (
        f"# 📝 Notes\n\n### Details\n\n* **Hives**: {NOTES[:350]} ([00:00:09](#00:00:09)).\n* **Frames:** Twenty "
        "([00:00:33](#00:00:33)).\n\n# 📖 Transcript\n\nMar 16, 2026\n\n" + TIMED["meet"],
        0,
    ),
    "timed links": (f"{NOTES[:250]}\n\n{SHOW_NOTES}**TRANSCRIPT BELOW:**\n\n" + UNTIMED["label above"] * 2, None),
    "minutes": (
        f"# Hives\n\n- **Move**: {NOTES[:350]}\n\n**Action Items**:\n- Order frames.\n\n## Transcript\n\n"
        + typed("**{name}:** {words}\n\n") * 2,
        None,
    ),
}


@pytest.mark.parametrize("kind", ABOVE)
def test_notes_above_the_speech_are_left_out_with_a_warning(kind):
    content, origin = ABOVE[kind]
    with pytest.warns(segue.SegueWarning, match="left out .* above the first turn.*--input-format"):
        assert turns_of(segue.parse(content))[:8] == expected(origin=origin)


def test_a_chat_on_another_clock_below_the_speech_gets_a_warning():
    chat = "".join(f"15:0{minute}:31 From Owen Pike to Everyone:\nA link to the shop.\n" for minute in range(3))
    with pytest.warns(segue.SegueWarning, match="clock jumps from 0:01:15 to 15:00:31.*--input-format"):
        segue.parse(TIMED["rev"] + chat)


def test_times_of_day_without_seconds_are_speech_if_people_take_turns():
    turns = [f"10:{row:02} AM - {name}:\n\n{words}\n\n" for row, (name, _, words) in enumerate(expected())]
    found = turns_of(segue.parse("".join(turns)))
    assert found == [(name, 60 * row, words) for row, (name, _, words) in enumerate(expected())]


DOCUMENTS = {
    "show notes": f"# Episode 4\n\n{NOTES[:200]}\n\n{SHOW_NOTES}",
    "agenda": "# Open day\n\n" + "".join(f"{hour}:00 - {hour}:45 Mira Holt: Talk on hives.\n" for hour in range(9, 17)),
    "build log": "".join(f"[00:00:{second:02}] INFO | step {second} done\n" for second in range(30)),
    "dated log": "".join(f"[2026-03-04 14:00:{second:02}] worker: finished job {second}\n" for second in range(30)),
    "kernel log": "".join(f"[{second}.104500] usb 1-1: new device number {second}\n" for second in range(30)),
    "yaml": "steps:\n" + "  - name: Check the hives today.\n    run: Open each box and look.\n" * 6,
    "recipe": "".join(f"## Loaf {n}\n\nPrep: Ten minutes or so.\n\nBake: Half an hour.\n\n" for n in range(6)),
    "verses": "".join(f"1:{verse} {words}\n\n" for verse, words in enumerate(SPEECH * 2, 1))
    + "".join(f"2:{verse} {words}\n\n" for verse, words in enumerate(SPEECH * 2, 1)),
    "mail thread": "From: Mira Holt\nSent: Monday\nTo: Owen Pike\nSubject: Hives\n\nWe moved them.\n\n" * 4,
    "article that quotes": f"{NOTES}\n\n" + typed("{name}: {words}\n\n", speech=SPEECH[:4]) + f"{NOTES}\n",
    "glossary": "".join(f"**Term {letter}:** {words}\n\n" for letter, words in zip("ABCDEFGH", SPEECH, strict=True)),
    "quiz": "".join(
        f"{n}. Which box?\nA: The upper one.\nB: The lower one.\nC: Neither of them.\n\n" for n in range(9)
    ),
    "licences": "Files: src/*\nCopyright: 2020 Mira Holt and all the other keepers\nLicense: MIT\n\n" * 5,
    "package metadata": "Metadata-Version: 2.4\n"
    + "Classifier: Programming Language :: Python :: 3 :: Only\nRequires-Dist: numpy>=2.0; extra == 'all'\n" * 6,
    "programme": "| Time | Speaker | Talk |\n|-|-|-|\n"
    + "".join(f"| {hour}:30 | {NAMES[hour % 2]} | How we moved our hives. |\n" for hour in range(9, 17)),
    "timings": "".join(f"Hive Check ({n}s): passed with no faults at all.\n" for n in range(9)),
    "minutes": "# Committee\n\n## Present\n\n"
    + "".join(f"* Keeper {number}\n" for number in range(12))
    + "\n## Hives\n\n"
    + UNTIMED["plain"] * 4,
    "mostly notes": f"# Hives\n\n{NOTES}\n\n## Transcript\n\n" + UNTIMED["plain"],
    "ranges of scores": "".join(f"({low}.0 - {low}.9) {words}\n" for low, words in enumerate(SPEECH[:2])),
}


@pytest.mark.parametrize("kind", DOCUMENTS)
def test_a_document_keeps_all_its_text(kind):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*so it was read as a document")
        document = segue.parse(DOCUMENTS[kind])
    assert (document.text, document.times) == (DOCUMENTS[kind], None)
