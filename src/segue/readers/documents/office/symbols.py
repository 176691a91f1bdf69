"""The characters that the Symbol and Wingdings fonts show. Office stores only their positions in the font."""

_SYMBOL = (
    dict(zip(range(0x41, 0x5B), "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", strict=True))
    | dict(zip(range(0x61, 0x7B), "αβχδεφγηιϕκλμνοπθρστυϖωξψζ", strict=True))
    | dict(zip(range(0xA2, 0xA6), "′≤⁄∞", strict=True))
    | dict(zip(range(0xAB, 0xBD), "↔←↑→↓°±″≥×∝∂•÷≠≡≈…", strict=True))
    | {0x2D: "−", 0xD2: "®", 0xD3: "©", 0xD4: "™", 0xD6: "√", 0xD7: "⋅", 0xDE: "⇒", 0xE5: "∑", 0xF2: "∫"}
)
_FONTS = {
    "symbol": {code: chr(code) for code in range(0x20, 0x7F)} | _SYMBOL,
    "wingdings": dict.fromkeys((0x6F, 0x70, 0x71, 0x72, 0xA8), "☐")
    | {0x78: "☒", 0xFB: "✗", 0xFC: "✓", 0xFD: "☒", 0xFE: "☑", 0xA7: "▪", 0xDF: "←", 0xE0: "→", 0xE8: "→"},
    "wingdings 2": {0x4F: "✗", 0x50: "✓", 0x51: "☒", 0x52: "☑", 0x53: "☒", 0x54: "☒", 0xA3: "☐"},
}
_PRIVATE_AREA = 0xF000  # Office may add this to a position


def as_shown(text: str, font: str) -> str:
    """Give the characters that a text shows in a font. Those that are not known stay as they are."""
    if (shown := _FONTS.get(font.lower())) is None:
        return text
    return "".join(shown.get(ord(character) & ~_PRIVATE_AREA, character) for character in text)
