"""The figures that the papers print."""

_: None = None
# Pk. Xing et al. train on SECTION, which is WikiSection's English part, and call the rules RULES.
XING_COLUMNS = ("choi", "rules", "wikisection", "wiki50", "cities", "elements", "clinical", "wiki-de", "wiki-zh")
XING: dict[str, tuple[float | None, ...]] = {
    "random": (49.4, 50.6, 51.3, 52.7, 47.1, 50.1, 44.1, 48.7, 52.2),
    "bayesseg": (20.8, 41.5, 39.5, 49.2, 36.2, 35.6, 57.2, _, _),
    "graphseg": (6.6, 39.3, 44.9, 63.6, 40.0, 49.1, 64.6, _, _),
    "graphseg-pretrained": (6.6, 39.3, 44.9, 63.6, 40.0, 49.1, 64.6, _, _),
    "sector": (_, _, 12.7, 28.6, 33.4, 42.8, 36.9, _, _),
    "transformer": (4.8, 9.6, 13.6, 29.3, 20.2, 45.2, 35.6, _, _),
    "textseg": (1.04, 7.74, 12.62, 28.5, 19.8, 43.9, 36.6, _, _),
    "words-only": (0.92, 7.47, 11.60, _, _, _, _, _, _),
    "bert-only": (0.93, 8.35, 12.08, _, _, _, _, _, _),
    "basic": (0.81, 7.0, 11.3, 28.7, 17.9, 43.5, 33.8, 18.2, 20.5),
    "aux": (0.64, 6.1, 10.4, 27.9, 17.0, 41.8, 31.5, 17.7, 20.5),
    "rsa": (0.72, 6.3, 10.0, 27.8, 16.8, 42.7, 31.9, 16.6, 19.8),
    "aux-rsa": (0.54, 5.8, 9.7, 26.8, 16.1, 39.4, 30.5, 15.9, 20.0),
    "aux-rsa-full-size": (0.54, _, _, _, _, _, _, _, _),
}
# F1 on TDT2, by system and decoder; "" is the system's own.
YU = {
    ("texttiling", ""): 55.3,
    ("lm-hmm", ""): 63.7,
    ("plsa", ""): 68.2,
    ("bayesseg", ""): 71.0,
    ("ddcrp", ""): 73.0,
    ("dnn", "texttiling"): 66.3,
    ("dnn", "dp"): 72.6,
    ("dnn", ""): 76.5,
    ("wlstm", "texttiling"): 68.2,
    ("wlstm", "dp"): 73.2,
    ("wlstm", ""): 77.4,
    ("slstm", "texttiling"): 69.7,
    ("slstm", "dp"): 73.9,
    ("slstm", ""): 78.9,
}


def xing(system: str, corpus: str) -> float | None:
    """Give the Pk that Xing et al. print, if any. Our English Wikipedia corpora stand in for their SECTION."""
    column = "wikisection" if corpus.startswith("wiki-en") else corpus.removesuffix("-top")
    return XING[system][XING_COLUMNS.index(column)]
