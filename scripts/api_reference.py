"""Writes docs/api.md from the docstrings of the public names: `python scripts/api_reference.py`.

With `--check`, it writes nothing, and fails if the page is out of date. The source is read, not imported, so no extra
has to be installed.
"""

import sys
from pathlib import Path

import griffe

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/api.md"
INTRODUCTION = """# API reference

Everything that `segue` and `segue.integrations` export is public, with the members listed here. All else is private.
This page is made from the docstrings by `python scripts/api_reference.py`.
"""
LISTS = {"parameters": "Arguments", "attributes": "Attributes", "raises": "Raises", "warns": "Warns"}


def signature(name, function):
    """Write a call with its arguments' names and defaults."""
    arguments = []
    for parameter in function.parameters:
        kind = parameter.kind.name
        if kind == "keyword_only" and not any(argument.startswith("*") for argument in arguments):
            arguments.append("*")
        if kind.startswith("var_"):
            arguments.append(("**" if kind == "var_keyword" else "*") + parameter.name)
        elif parameter.name not in ("self", "cls"):
            arguments.append(parameter.name if parameter.default is None else f"{parameter.name}={parameter.default}")
    return f"{name}({', '.join(arguments)})"


def one_line(text):
    return " ".join(text.split())


def paragraphs(docstring):
    """Yield the Markdown of each section of a Google-style docstring."""
    for section in docstring.parse("google", warnings=False, returns_multiple_items=False, returns_named_value=False):
        kind = section.kind.name
        if kind == "text":
            yield section.value
        elif kind in LISTS:
            named = kind in ("parameters", "attributes")
            items = (f"- `{i.name if named else i.annotation}`: {one_line(i.description)}" for i in section.value)
            yield f"**{LISTS[kind]}**\n\n" + "\n".join(items)
        elif kind in ("returns", "yields"):
            yield f"**{kind.title()}:** " + " ".join(one_line(item.description) for item in section.value)
        elif kind == "admonition":
            words, prompt, code = section.value.contents.partition(">>>")
            yield f"**{section.title}:** {one_line(words)}".strip()
            if prompt:
                yield f"```pycon\n{prompt}{code.replace('  # doctest: +SKIP', '')}\n```"
        else:
            raise ValueError(
                f"{docstring.parent.path} has a section of the kind {kind}, which this script cannot write"
            )


def public_members(owner):
    """List the members to document: those that a class names under Attributes are described there instead."""
    return [
        member
        for name, member in owner.members.items()
        if not name.startswith("_") and member.is_function and member.docstring
    ]


def entry(name, thing, level):
    """Yield the Markdown of a function, or of a class with its methods and properties."""
    called = thing.members.get("__init__") if thing.is_class and "Args:" in thing.docstring.value else thing
    yield f"{'#' * level} `{name}`"
    if called is not None and called.is_function:
        yield f"```python\n{signature(name, called)}\n```"
    yield from paragraphs(thing.docstring)
    if thing.is_class:
        for member in thing.members.values():
            is_property = "property" in member.labels and not member.name.startswith("_")
            if is_property and member.docstring and f"    {member.name}:" not in thing.docstring.value:
                summary = member.docstring.value.partition("\n\n")[0]
                yield f"- `{member.name}`: {one_line(summary)}"
        for member in public_members(thing):
            yield from entry(f"{name}.{member.name}", member, level + 1)


def page():
    package = griffe.load("segue", search_paths=[ROOT / "src"], allow_inspection=False)
    parts, index = [], []
    for module in (package, package["integrations"]):
        for name in map(str, module.exports):
            path = f"{module.path}.{name}"
            index.append(f"[`{name}`](#{path.replace('.', '').lower()})")
            parts += entry(path, module[name].final_target, 2)
    return "\n\n".join([INTRODUCTION.rstrip(), ", ".join(index), *parts]) + "\n"


if __name__ == "__main__":
    if sys.argv[1:] != ["--check"]:
        PAGE.write_text(page(), "utf-8")
    elif PAGE.read_text("utf-8") != page():
        sys.exit(f"{PAGE} is out of date; run python scripts/api_reference.py")
