"""Find where the topic changes in long text and speech transcripts.

What this module and `segue.integrations` export is public; everything else is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from segue.version import VERSION

if TYPE_CHECKING:
    from segue.batch.public import Batch, BatchItem
    from segue.batch.run import BatchSummary
    from segue.chapters.making import embed_chapters, format_chapters, make_chapters, read_chapters
    from segue.chunks import Chunk
    from segue.document import Document
    from segue.errors import InputError, LimitError, ModelError, SegueError, SegueWarning
    from segue.evaluation.metric_functions import boundary_f1, boundary_similarity, pk, window_diff
    from segue.evaluation.report import Report, evaluate, format_reports
    from segue.readers import parse, read
    from segue.readers.inspection import Inspection, inspect
    from segue.results.segments import Match, Section, Segment
    from segue.segmentation import Segmentation
    from segue.segmenter import Segmenter, load
    from segue.titler import Titler
    from segue.tracking.threads import Thread, rank, track
    from segue.tracking.watching import watch
    from segue.training import train
    from segue.writers.chapter_list import Chapter

__version__ = VERSION
__all__ = [
    "Batch",
    "BatchItem",
    "BatchSummary",
    "Chapter",
    "Chunk",
    "Document",
    "InputError",
    "Inspection",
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
    "Thread",
    "Titler",
    "boundary_f1",
    "boundary_similarity",
    "embed_chapters",
    "evaluate",
    "format_chapters",
    "format_reports",
    "inspect",
    "load",
    "make_chapters",
    "parse",
    "pk",
    "rank",
    "read",
    "read_chapters",
    "track",
    "train",
    "watch",
    "window_diff",
]

# Each name is imported from its module on first use, so that `import segue` and `segue --help` do not wait for numpy.
_MODULES = {
    "Batch": "batch.public",
    "BatchItem": "batch.public",
    "BatchSummary": "batch.run",
    "Chapter": "writers.chapter_list",
    "Chunk": "chunks",
    "Document": "document",
    "InputError": "errors",
    "Inspection": "readers.inspection",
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
    "Thread": "tracking.threads",
    "Titler": "titler",
    "boundary_f1": "evaluation.metric_functions",
    "boundary_similarity": "evaluation.metric_functions",
    "embed_chapters": "chapters.making",
    "evaluate": "evaluation.report",
    "format_chapters": "chapters.making",
    "format_reports": "evaluation.report",
    "inspect": "readers.inspection",
    "load": "segmenter",
    "make_chapters": "chapters.making",
    "parse": "readers",
    "pk": "evaluation.metric_functions",
    "rank": "tracking.threads",
    "read": "readers",
    "read_chapters": "chapters.making",
    "track": "tracking.threads",
    "train": "training",
    "watch": "tracking.watching",
    "window_diff": "evaluation.metric_functions",
}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module 'segue' has no attribute {name!r}")
        return getattr(import_module(f"segue.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
