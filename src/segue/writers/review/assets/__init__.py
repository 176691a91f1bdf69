"""The frame and the static files of the HTML pages."""

from html import escape
from pathlib import Path


def asset(name: str) -> str:
    return (Path(__file__).parent / name).read_text("utf-8")


def frame(title: str, styles: str, body: str) -> str:
    """Wrap `body`, which is HTML, in a whole page. `styles` names the page's own style sheet."""
    return (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<link rel="icon" href="data:,">\n<title>{escape(title)} · Segue</title>\n'
        f"<style>\n{asset('base.css')}{asset(styles)}</style>\n</head>\n<body>\n{body}</body>\n</html>\n"
    )
