"""Find where the topic changes in long text and speech transcripts.

What this module and `segue.integrations` export is public; everything else is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from segue.chunks import Chunk
    from segue.document import Document
    from segue.errors import InputError, LimitError, ModelError, SegueError, SegueWarning
    from segue.evaluation.report import Report, evaluate
    from segue.readers import parse, read
    from segue.results.segments import Match, Section, Segment
    from segue.segmentation import Segmentation
    from segue.segmenter import Segmenter, load
    from segue.tracking.threads import rank, track
    from segue.training import train

__version__ = "0.1.0"
__all__ = [
    "Chunk",
    "Document",
    "InputError",
    "LimitError",
    "Match",
    "ModelError",
    "Report",
    "Section",
    "Segment",
    "Segmentation",
    "Segmenter",
    "SegueError",
    "SegueWarning",
    "evaluate",
    "load",
    "parse",
    "rank",
    "read",
    "track",
    "train",
]

# Each is imported on first use, so that `import segue` and `segue --help` do not wait for numpy.
_HOMES = {
    "Chunk": "chunks",
    "Document": "document",
    "InputError": "errors",
    "LimitError": "errors",
    "Match": "results.segments",
    "ModelError": "errors",
    "Report": "evaluation.report",
    "Section": "results.segments",
    "Segment": "results.segments",
    "Segmentation": "segmentation",
    "Segmenter": "segmenter",
    "SegueError": "errors",
    "SegueWarning": "errors",
    "evaluate": "evaluation.report",
    "load": "segmenter",
    "parse": "readers",
    "rank": "tracking.threads",
    "read": "readers",
    "track": "tracking.threads",
    "train": "training",
}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'segue' has no attribute {name!r}")
        return getattr(import_module(f"segue.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
