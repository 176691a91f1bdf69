"""Does one job: trains its system, scores it as any user's model would be, and keeps the counts."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from segue.evaluation.corpora import read_corpus
from segue.evaluation.labelled import LabelledDocument
from segue.evaluation.report import Report
from segue.models.folder import open_folder
from segue.models.neural import find_folder
from segue.papers.experiments import Job
from segue.scoring.methods import from_folder
from segue.scoring.trained.hierarchical import HierarchicalFeaturizer
from segue.segmenter import Segmenter, load
from segue.support.files import write_text
from segue.training.data import load_data, own_splits
from segue.training.recipe import HierarchyRecipe, Recipe, SystemRecipe, TopicRecipe, TuningRecipe
from segue.training.settings import load_recipe
from segue.training.systems import train_system
from segue.training.tuning import first_of

_IN_PIECES = ("rules",)  # whose documents are pieces of a few notices, named before the colon of their ids


@dataclass(frozen=True)
class Bench:
    corpora: Path
    work: Path
    preset: Mapping[str, Mapping[str, Any]]
    device: str

    def result(self, job: Job) -> Path:
        return self.work / "results" / f"{job.name}.json"

    def model(self, job: Job) -> Path:
        return self.work / "models" / job.name

    def recipe(self, job: Job) -> Recipe | SystemRecipe | None:
        settings = {**self.preset.get(job.family or "", {}), **job.settings, "name": job.system}
        if job.family == "fast":
            settings.pop("most_sentences", None)
        return load_recipe(job.recipe, settings) if job.recipe else None

    def can_run(self, job: Job) -> bool:
        recipe = self.recipe(job)
        needed = [source.name for source in recipe.sources] if isinstance(recipe, Recipe) else [job.corpus]
        return all((self.corpora / name).is_dir() for name in needed)

    def run(self, job: Job) -> None:
        recipe, model = self.recipe(job), self.model(job)
        if recipe is not None and not model.exists():
            self._train(job, recipe, model)
        # Choices about `fast` are made on dev; the papers' figures are reported on test.
        split, result = "dev" if job.family == "fast" else "test", dict[str, Any]()
        for name in (name for name in (job.corpus, *job.tests) if (self.corpora / name).is_dir()):
            report = Report(name, read_corpus(self.corpora / name, split))
            segmenter = load() if recipe is None else self._segmenter(model, recipe, report.documents)
            report.add_model("", segmenter)
            if isinstance(recipe, TuningRecipe) and job.paper == "xing":
                report.add_model("", segmenter, known_count=True)
            for decoder in job.decoders:
                report.add_model(decoder, load(decoder, embedding=model))
            systems = report.systems + (report.references if recipe is None or job.system == "random" else [])
            units = [d.id.partition(":")[0] if name in _IN_PIECES else row for row, d in enumerate(report.documents)]
            result[name] = {system.name: _pooled(system.counts, units) for system in systems}
            if isinstance(recipe, TopicRecipe) and any(document.topics for document in report.documents):
                result[name]["topics"] = _classified(segmenter, report)
        write_text(self.result(job), json.dumps(result, separators=(",", ":")))

    def _train(self, job: Job, recipe: Recipe | SystemRecipe, model: Path) -> None:
        if isinstance(recipe, Recipe):
            from segue.training.static.run import run

            data, most = load_data(self.corpora, recipe), self.preset.get("fast", {}).get("most_sentences", 10**9)
            # So small a network gains nothing from a GPU, and would keep the others from it.
            run(data._replace(train=[first_of(part, most) for part in data.train]), model, None, "cpu")
        else:
            train_system(recipe, *own_splits(self.corpora / job.corpus, recipe.seed), model, self.device)

    def _segmenter(
        self, model: Path, recipe: Recipe | SystemRecipe, documents: Sequence[LabelledDocument]
    ) -> Segmenter:
        """A frozen encoder's vectors come from the cache, as all the systems on a corpus need the same ones."""
        if not isinstance(recipe, HierarchyRecipe) or not recipe.encoder:
            return load(model)
        from segue.training.devices import torch_device
        from segue.training.hierarchical.frozen import FrozenEncoder

        method = from_folder(find_folder(model))
        encoder = FrozenEncoder(open_folder(model)[1]["training"]["recipe"]["encoder"], torch_device(self.device))
        encoder.prepare([sentence for document in documents for sentence in document.sentences])
        assert isinstance(method.read, HierarchicalFeaturizer)
        return Segmenter(replace(method, read=replace(method.read, encode=encoder)))


def _pooled(counts: Any, units: Iterable[object]) -> list[list[int]]:
    """The tallies summed within each unit of the bootstrap."""
    totals: dict[object, Any] = {}
    for unit, row in zip(units, counts, strict=True):
        totals[unit] = totals.get(unit, 0) + row
    return [row.tolist() for row in totals.values()]


def _classified(segmenter: Segmenter, report: Report) -> dict[str, float]:
    """The topic given to each true story that has categories, against its first category."""
    from sklearn.metrics import normalized_mutual_info_score

    pairs = []
    for document, result in zip(report.documents, segmenter.pipe(report.inputs), strict=True):
        stories = result.with_boundaries(document.boundaries)
        pairs += [
            (own[0], story.topic or "") for own, story in zip(document.topics or (), stories, strict=False) if own
        ]
    commonest = {topic: uses for (_, topic), uses in reversed(Counter(pairs).most_common())}
    categories = Counter(category for category, _ in pairs)
    return {
        "stories": len(pairs),
        "categories": len(categories),
        "purity": sum(commonest.values()) / len(pairs),
        "nmi": float(normalized_mutual_info_score(*zip(*pairs, strict=True))),
        "commonest": max(categories.values()) / len(pairs),
    }
