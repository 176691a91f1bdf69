"""`segue.evaluate`, and the report that it returns."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from segue.errors import InputError
from segue.evaluation.chapter_labels import read_chaptered
from segue.evaluation.corpora import corpus_in_memory, has_splits, read_corpus
from segue.evaluation.formats import REPORT_FORMATS
from segue.evaluation.labels import THRESHOLD, LabelForm, check_form
from segue.evaluation.predictions import call_function, listed_predictions, read_predictions
from segue.evaluation.scored import Average, ScoredCorpus, Settings, Window
from segue.evaluation.tables import report_data
from segue.segmentation import Segmentation
from segue.segmenter import Segmenter, load
from segue.support.files import AnyPath, as_path, shorten
from segue.support.progress import progress_bar

Predictor = Segmenter | Callable[..., Any] | Iterable[Any] | AnyPath


class Report(ScoredCorpus):
    """The scores of one or more systems on one corpus, beside no boundaries and evenly spaced ones.

    Get one from `segue.evaluate`. `str(report)` is a table for a terminal.

    Example:
        >>> corpus = [{"sentences": ["Rain.", "Wind.", "Goal!", "Penalty."], "boundaries": [2]}]
        >>> print(segue.evaluate([[2]], corpus, name="toy"))
        toy: 1 document, sentences only
        ...
    """

    @property
    def scores(self) -> dict[str, float]:
        """The first system's `pk`, `window_diff`, `boundary_similarity`, `f1`, `f1_50` and `count_ratio`.

        All but the count ratio are percentages.
        """
        return dict(self.systems[0].scores)

    def to_dict(self) -> dict[str, Any]:
        """Give the whole report as plain data, as `segue eval --format json` prints it.

        Returns:
            A dict with `version`, `corpus`, `protocol`, `settings`, `systems` and `comparisons`. Each system has its
            scores, their 95% intervals, and each document's scores and boundaries.

        Example:
            >>> report = segue.evaluate([[2]], [(["Rain.", "Wind.", "Goal!", "Penalty."], [2])])
            >>> [(system["name"], system["f1"]) for system in report.to_dict()["systems"]]
            [('predictions', 100.0), ('no boundaries', 0.0), ('evenly spaced', 100.0)]
        """
        return report_data(self)

    def format(self, name: str) -> str:
        """Write the report. To put several corpora in one table, use `segue.format_reports`.

        Args:
            name: "text", "json", "html", "markdown", "csv" or "latex".

        Returns:
            The text of the report in that format.

        Raises:
            InputError: There is no such format.

        Example:
            >>> report = segue.evaluate([[2]], [(["Rain.", "Wind.", "Goal!", "Penalty."], [2])])
            >>> print(report.format("markdown"))
            | corpus | system | Pk ↓ | ...
        """
        return format_reports([self], name)

    def __str__(self) -> str:
        return self.format("text").rstrip("\n")

    def __repr__(self) -> str:
        return f"<Report of {', '.join(system.name for system in self.systems)} on {self.name}>"

    def add_model(
        self, name: str, segmenter: Segmenter, granularity: str | float | None = "normal", known_count: bool = False
    ) -> None:
        """Run one of Segue's models over the corpus, and score it. With no granularity, each document's own is used."""
        results: Iterable[Segmentation] = segmenter.pipe(self.inputs, granularity=granularity)
        if granularity is None and any(document.granularity is not None for document in self.documents):
            stated = (document.granularity for document in self.documents)
            results = (segmenter.split(text, granularity=own) for text, own in zip(self.inputs, stated, strict=True))
        if known_count:
            counts = (len(document.boundaries) + 1 for document in self.documents)
            results = (segmenter.split(text, count=count) for text, count in zip(self.inputs, counts, strict=True))
            name += ", told the count"
        boundaries, models = [], set()
        with progress_bar("Evaluating", "documents", len(self.inputs)) as advance:
            for result in results:
                boundaries.append(result.boundaries)
                models.add(result.model)
                advance(1)
        self.add(name, boundaries, models.pop() if len(models) == 1 else None)

    def add_predictor(self, name: str, predictor: Predictor, labels: LabelForm = "boundaries") -> None:
        """Score a segmenter, a function, a file of predictions or a list of them, under this report's settings."""
        known_count, threshold = self.settings.known_count, self.settings.threshold
        if isinstance(predictor, Segmenter):
            self.add_model(name, predictor, self.settings.granularity, known_count)
        elif callable(predictor):
            found = call_function(predictor, self.documents, labels, self.settings)
            self.add(f"{name}, told the count" if known_count else name, found)
        elif isinstance(predictor, str | os.PathLike):
            self.add(name, read_predictions(predictor, self.documents, labels, threshold))
        else:
            self.add(name, listed_predictions(predictor, self.documents, labels, threshold))


def open_report(
    corpus: AnyPath | Iterable[Any], settings: Settings, layout: bool, labels: LabelForm, chapters: AnyPath | None
) -> Report:
    """Read a corpus of any kind into a report that has no systems yet."""
    unsplit = replace(settings, split=None)
    if not isinstance(corpus, str | os.PathLike):
        if chapters is not None:
            raise InputError(f"chapters= needs the path of a transcript as the corpus, not a {type(corpus).__name__}")
        return Report("corpus", corpus_in_memory(corpus, labels), layout, unsplit)
    if chapters is not None:
        return Report(str(corpus), read_chaptered(corpus, chapters), layout, unsplit)
    documents = read_corpus(corpus, settings.split or "test", labels)
    return Report(str(corpus), documents, layout, settings if has_splits(corpus) else unsplit)


def evaluate(
    segmenter: Predictor | Mapping[str, Predictor],
    corpus: AnyPath | Iterable[Any],
    *,
    split: str = "test",
    layout: bool = False,
    granularity: str | float | None = None,
    known_count: bool = False,
    labels: LabelForm = "boundaries",
    predicted_labels: LabelForm | None = None,
    threshold: float = THRESHOLD,
    average: Average = "pooled",
    k: Window = "document",
    chapters: AnyPath | None = None,
    name: str | None = None,
) -> Report:
    """Score a model, or your own method, on a labelled corpus.

    Args:
        segmenter: The system to score. It may be a model's name or folder, a segmenter from `segue.load`, a function
            from a list of sentences to their labels, a list with the labels of each document, or the path of a file
            of predictions. A dict of these, by name, scores them all and tests each against the first.
        corpus: The path of a labelled file or folder, or a list of documents. Each document is a pair of sentences
            and labels, a dict with the fields of a line of a corpus file, or a `Segmentation`.
        split: The split to read, if the corpus is a folder that has "train", "dev" and "test" files.
        layout: Show Segue's models the paragraphs, speakers and times too. A function sees only the sentences.
        granularity: How finely Segue's models cut, as for `Segmenter.split`. By default, as the corpus states.
        known_count: Tell each model the true number of segments. A function gets it as a second argument.
        labels: How lists of labels are written, in the predictions and in the corpus. "boundaries" is the index of
            the first sentence of each later segment, "lengths" is the number of sentences in each segment, and
            "starts" and "ends" are 0/1 vectors in which 1 marks a segment's first or last sentence.
            "probabilities" is each sentence's chance of starting a segment, "segment_ids" is each sentence's
            segment, and "chunks" is each segment's text. A dict with a field of one of these names is read in that
            form, whatever this argument says.
        predicted_labels: How the predictions are written, if that differs from the corpus.
        threshold: The lowest predicted probability that makes a boundary. "starts" and "ends" may hold them too.
        average: "pooled" adds up the errors of all the documents. "documents" takes the mean of their scores.
        k: The window of Pk and WindowDiff, in sentences. "document" is half of each document's mean segment length,
            and "corpus" is half of the whole corpus's.
        chapters: The path of a published chapter list, against which to score the timed transcript that `corpus`
            names. Both may also be folders, whose files are paired by name.
        name: What the report calls the corpus. The default is its path.

    Returns:
        The report.

    Raises:
        InputError: The corpus cannot be read, or some labels are not valid.
        LimitError: `granularity`, `threshold`, `average` or `k` is not valid.
        ModelError: There is no such model.

    Example:
        >>> corpus = [(["Rain.", "Wind.", "Frost.", "Goal!", "Foul.", "Penalty."], [3, 3])]
        >>> def halves(sentences):
        ...     return [len(sentences) // 2, len(sentences) - len(sentences) // 2]
        >>> report = segue.evaluate({"halves": halves, "fast": "fast"}, corpus, labels="lengths")
        >>> report.scores["pk"], report.scores["f1"]
        (0.0, 100.0)
    """
    check_form(labels)
    check_form(predicted_labels or labels, "predicted_labels")
    settings = Settings(split, granularity, bool(known_count), average, k, threshold)
    named = segmenter if isinstance(segmenter, Mapping) and segmenter else {_name_of(segmenter): segmenter}
    systems = {system_name: _loaded(predictor) for system_name, predictor in named.items()}
    report = open_report(corpus, settings, layout, labels, chapters)
    if name is not None:
        report.name = str(name)
    for system_name, predictor in systems.items():
        report.add_predictor(str(system_name), predictor, predicted_labels or labels)
    return report


def _name_of(predictor: object) -> str:
    if isinstance(predictor, Segmenter):
        return predictor.name
    if isinstance(predictor, str | os.PathLike):
        return Path(predictor).name
    return getattr(predictor, "__name__", "function") if callable(predictor) else "predictions"


def _loaded(predictor: Any) -> Predictor:
    """Load a model that is given by its name or folder, and refuse what is no system."""
    if isinstance(predictor, str | os.PathLike):
        path = as_path(predictor)
        is_model = os.path.isdir(path) or (isinstance(predictor, str) and not os.path.isfile(path))
        return load(predictor) if is_model else path
    is_list = isinstance(predictor, Iterable) and not isinstance(predictor, bytes | Mapping)
    if not (is_list or callable(predictor) or isinstance(predictor, Segmenter)):
        raise InputError(
            f"expected a segmenter, got {shorten(predictor)}: pass a model's name, the result of segue.load(), a "
            "function of a list of sentences, or a list of predictions"
        )
    system: Predictor = predictor
    return system


def format_reports(reports: Iterable[Report], format: str = "markdown") -> str:
    """Write the reports of several corpora together, as `segue eval` does when it is given several.

    Args:
        reports: Reports from `segue.evaluate`.
        format: "markdown", "csv" and "latex" give one table, "html" one page, "text" a table for each report, and
            "json" a line for each.

    Returns:
        The text in that format.

    Raises:
        InputError: There is no such format, or `reports` is not one or more reports.

    Example:
        >>> corpus = [(["Rain.", "Wind.", "Goal!", "Penalty."], [2])]
        >>> reports = [segue.evaluate([[2]], corpus, name=name) for name in ("news", "talks")]
        >>> print(segue.format_reports(reports, "csv"))
        corpus,system,pk,window_diff,...
        talks,predictions,0.0000,0.0000,...
    """
    if not isinstance(format, str) or format not in REPORT_FORMATS:
        raise InputError(f"unknown format {shorten(format)}: use one of {', '.join(REPORT_FORMATS)}")
    listed = list(reports) if isinstance(reports, Iterable) else [reports]
    if not listed or not all(isinstance(report, Report) for report in listed):
        raise InputError(f"expected reports, got {shorten(listed)}: pass a list of the results of segue.evaluate()")
    _, module, function = REPORT_FORMATS[format]
    text: str = getattr(import_module(f"segue.evaluation.{module}"), function)(listed)
    return text
