"""Works out how a paragraph or a run of a Word document is formatted, by hand or through its style."""

from segue.readers.documents.office.package import Element, attribute, name_of

_LONGEST_CHAIN = 10  # styles may be based on each other in a circle

Properties = dict[str, Element]  # by the element's name, such as "vanish"


class Styles:
    """The styles of a document. `root` is None for a document that has none."""

    def __init__(self, root: Element | None) -> None:
        styles = [] if root is None else root.findall("{*}style")
        by_id = {attribute(style, "styleId"): style for style in styles}
        self._names: dict[str, list[str]] = {}
        self._properties: dict[str, Properties] = {}
        for style_id, style in by_id.items():
            chain = [style]
            while len(chain) < _LONGEST_CHAIN and (base := value(chain[-1], "basedOn")) in by_id:
                chain.append(by_id[base])
            self._names[style_id] = [value(link, "name").lower() for link in chain]
            self._properties[style_id] = {
                name_of(setting): setting for link in reversed(chain) for setting in link.iterfind("{*}rPr/*")
            }

    def names(self, paragraph: Element) -> list[str]:
        """Name a paragraph's style and then those that it is based on, in lower case."""
        return self._names.get(value(paragraph, "pPr/{*}pStyle"), [])

    def of_paragraph(self, paragraph: Element) -> Properties:
        """Give what a paragraph's style sets for its runs."""
        return self._properties.get(value(paragraph, "pPr/{*}pStyle"), {})

    def of_run(self, run: Element, inherited: Properties) -> Properties:
        """Add a run's style and its own formatting to what its paragraph sets."""
        own = {name_of(setting): setting for setting in run.iterfind("{*}rPr/*")}
        return inherited | self._properties.get(attribute(own.get("rStyle"), "val"), {}) | own


def value(element: Element, path: str) -> str:
    """Read the value of the setting at a path below an element."""
    return attribute(element.find("{*}" + path), "val")


def is_on(setting: Element | None) -> bool:
    """Say whether a switch, such as `<w:vanish/>`, is there and is not turned off."""
    return setting is not None and attribute(setting, "val") not in ("0", "false", "off")
