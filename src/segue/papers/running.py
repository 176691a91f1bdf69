"""Runs one job: trains its system, scores it as any user's model would be scored, and stores the error counts."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any

from segue.evaluation.corpora import read_corpus
from segue.evaluation.labelled import LabelledDocument
from segue.evaluation.report import Report
from segue.models.folder import open_folder
from segue.models.neural import find_folder
from segue.papers.experiments import SUBSETS, Job
from segue.papers.top_level import SOURCES, write_top_level
from segue.scoring.decoding import DecodingMethod
from segue.scoring.methods import ModelRequest, load_method
from segue.scoring.xing.network import HierarchicalFeaturizer
from segue.segmenter import Segmenter, load
from segue.support.files import write_text
from segue.training.data import own_splits
from segue.training.recipe import HierarchyRecipe, Recipe, SystemRecipe, TopicRecipe, TuningRecipe
from segue.training.settings import load_recipe
from segue.training.systems import train_system

# These corpora's documents are pieces of a few longer ones, which are named before the colon of their ids.
_GROUPED_CORPORA = ("rules",)
_STORED_COLUMNS = 8  # the fields of `ErrorCounts` that version 1 of a job's result holds


@dataclass(frozen=True)
class Bench:
    """The folders, preset and device that all the jobs of a run share."""

    corpora: Path
    work: Path
    preset: Mapping[str, Mapping[str, Any]]
    device: str

    def result(self, job: Job) -> Path:
        """Give the file of a job's error counts."""
        return self.work / "results" / f"{job.name}.json"

    def model(self, job: Job) -> Path:
        """Give the folder of a job's model."""
        return self.work / "models" / job.name

    def corpus(self, name: str) -> Path:
        """Give the folder of a corpus. A top-level view of Wikipedia is derived, unless it is among the corpora."""
        given = self.corpora / name
        return self.work / "corpora" / name if name in SOURCES and not given.is_dir() else given

    def derive_corpora(self, jobs: Iterable[Job]) -> None:
        """Write the derived corpora that these jobs read."""
        for name in sorted({job.corpus for job in jobs} & SOURCES.keys()):
            if not (self.corpora / name).is_dir():
                write_top_level(self.corpora / SOURCES[name], self.corpus(name))

    def recipe(self, job: Job) -> SystemRecipe | None:
        """Load a job's recipe, with the preset's settings and then the job's own applied."""
        settings = {**self.preset.get(job.family or "", {}), **job.settings, "name": job.system}
        if "word_vectors" in job.settings:
            settings["word_vectors"] = str(self.corpora / job.settings["word_vectors"])
        recipe = load_recipe(job.recipe, settings) if job.recipe else None
        assert not isinstance(recipe, Recipe)
        return recipe

    def can_run(self, job: Job) -> bool:
        """Tell whether the corpora that a job trains on, and its word vectors, are present."""
        if "word_vectors" in job.settings and not (self.corpora / job.settings["word_vectors"]).is_file():
            return False
        if job.corpus in SOURCES and (self.corpora / SOURCES[job.corpus]).is_dir():
            return True
        return (self.corpora / job.corpus).is_dir()

    def run(self, job: Job) -> None:
        """Train a job's model unless it exists already, score it on each of its corpora, and store the counts."""
        recipe, model = self.recipe(job), self.model(job)
        if recipe is not None and not model.exists():
            train_system(recipe, *own_splits(self.corpus(job.corpus), recipe.seed), model, self.device)
        result: dict[str, Any] = {"version": 1}
        for name in (name for name in (job.corpus, *job.tests) if self.corpus(name).is_dir()):
            report = Report(name, read_corpus(self.corpus(name), "test"))
            segmenter = load(job.bundled) if recipe is None else self._segmenter(model, recipe, report.documents)
            report.add_model("", segmenter)
            if isinstance(recipe, TuningRecipe) and job.paper == "xing":
                report.add_model("", segmenter, known_count=True)
            for decoder in job.decoders:
                report.add_model(decoder, load(decoder, embedding=model))
            systems = report.systems + (report.references if recipe is None or job.system == "random" else [])
            units = [
                d.id.partition(":")[0] if name in _GROUPED_CORPORA else row for row, d in enumerate(report.documents)
            ]
            result[name] = {system.name: _pooled(system.counts, units) for system in systems}
            if name == "choi":
                result[name][SUBSETS] = [_choi_subset(document.id) for document in report.documents]
            if isinstance(recipe, TopicRecipe) and any(document.topics for document in report.documents):
                result[name]["topics"] = _topic_purity(segmenter, report)
        write_text(self.result(job), json.dumps(result, separators=(",", ":")))

    def _segmenter(self, model: Path, recipe: SystemRecipe, documents: Sequence[LabelledDocument]) -> Segmenter:
        """Load a trained model. A frozen encoder's vectors come from the cache, which all the systems share."""
        if not isinstance(recipe, HierarchyRecipe) or not recipe.encoder:
            return load(model)
        from segue.training.devices import torch_device
        from segue.training.xing.frozen import FrozenEncoder

        folder = find_folder(model)
        method = load_method(ModelRequest(folder.method, folder))
        assert isinstance(method, DecodingMethod)
        trained = open_folder(model)[1]["training"]["recipe"]
        encoder = FrozenEncoder(trained["encoder"], torch_device(self.device), trained.get("skipped_layers", 0))
        encoder.prepare([sentence for document in documents for sentence in document.sentences])
        assert isinstance(method.read, HierarchicalFeaturizer)
        return Segmenter(replace(method, read=replace(method.read, encode=encoder)))


def _choi_subset(document_id: str) -> str:
    """Give the range of segment lengths that Choi's file paths name, such as "3-5" in "1/3-5/36.ref"."""
    return PurePosixPath(document_id).parent.name


def _pooled(counts: Any, units: Iterable[object]) -> list[list[int]]:
    """Add up the documents' counts within each unit that the bootstrap resamples."""
    totals: dict[object, Any] = {}
    for unit, row in zip(units, counts, strict=True):
        totals[unit] = totals.get(unit, 0) + row
    return [row[:_STORED_COLUMNS].tolist() for row in totals.values()]


def _topic_purity(segmenter: Segmenter, report: Report) -> dict[str, float]:
    """Compare the topic given to each true story with the story's first category, if it has any."""
    from sklearn.metrics.cluster import contingency_matrix, normalized_mutual_info_score

    pairs = []
    for document, result in zip(report.documents, segmenter.pipe(report.inputs), strict=True):
        stories = result._with_boundaries(document.boundaries)
        pairs += [
            (own[0], story.topic or "") for own, story in zip(document.topics or (), stories, strict=False) if own
        ]
    categories, topics = zip(*pairs, strict=True)
    table = contingency_matrix(categories, topics)  # a row for each category, and a column for each topic
    return {
        "stories": len(pairs),
        "categories": len(table),
        "purity": float(table.max(axis=0).sum() / len(pairs)),
        "nmi": float(normalized_mutual_info_score(categories, topics)),
        "commonest": float(table.sum(axis=1).max() / len(pairs)),
    }
