"""Builds the benchmark corpora that have a stable public source, in the form that our tables were measured on.

python benchmarks/build_corpora.py CORPORA [NAME ...] [--clones FOLDER]

Each source is fetched with git at a fixed commit, and its licence is its authors'. `--clones` names a folder of
clones that you already have, as OWNER/REPOSITORY, to fetch from instead of GitHub. A corpus that is already in
CORPORA is left as it is. docs/corpora.md says where the other corpora come from.
"""

import argparse
import hashlib
import json
import lzma
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import segue
from segue.evaluation.corpora import DESCRIPTION, read_corpus
from segue.evaluation.labelled import LabelledDocument
from segue.evaluation.labels import to_boundaries
from segue.evaluation.originals import from_sections, from_separated


def write_split(folder, split, documents):
    """Write documents as compressed JSON lines, with each run of white space as one space."""
    with lzma.open(folder / f"{split}.jsonl.xz", "wt", encoding="utf-8") as file:
        for document in documents:
            sentences = [" ".join(sentence.split()) for sentence in document.sentences]
            record = {"id": document.id, "lang": "en", "sentences": sentences, "boundaries": document.boundaries}
            if any(document.titles or ()):
                record["titles"] = document.titles
            print(json.dumps(record, ensure_ascii=False), file=file)


def lines_of(path):
    return [line.strip() for line in path.read_text("utf-8", "replace").split("\n") if line.strip()]


def build_choi(source, folder):
    """Choi's data has no splits, so a hash of each file's path puts a tenth in test and a tenth in dev."""
    splits = {"train": [], "dev": [], "test": []}
    for name in sorted(path.relative_to(source).as_posix() for path in source.rglob("*.ref")):
        bucket = int(hashlib.sha1(name.encode()).hexdigest(), 16) % 100
        split = "test" if bucket < 10 else "dev" if bucket < 20 else "train"
        splits[split] += from_separated(lines_of(source / name), name)
    for split, documents in splits.items():
        write_split(folder, split, documents)


def build_clinical(source, folder):
    paths = sorted(source.glob("*.ref"))
    write_split(folder, "test", [document for path in paths for document in from_separated(lines_of(path), path.stem)])


def build_wiki50(source, folder):
    """Only top-level sections are segments, and the preface is left out."""
    documents = []
    for path in sorted(source.iterdir()):
        sections = []
        for line in lines_of(path):
            if heading := re.fullmatch(r"={8},(\d+),(.*?)\.?", line):
                if heading[1] == "2":
                    sections.append((heading[2], []))
            elif sections and not re.fullmatch(r"\*\*\*LIST\*\*\*\.?", line):
                sections[-1][1].append(line)
        documents += from_sections(path.name, sections)
    write_split(folder, "test", documents)


def build_cities_or_elements(source, folder):
    documents = read_corpus(source)
    names = (f"{source.name}-{document.id.rpartition(':')[2]}" for document in documents)
    renamed = [
        LabelledDocument(name, document.sentences, document.boundaries, titles=document.titles)
        for name, document in zip(names, documents, strict=True)
    ]
    write_split(folder, "test", renamed)


def build_dialseg(source, folder):
    documents = []
    for dialogue in json.loads(source.read_bytes()):
        name, utterances = str(dialogue["dial_id"]), dialogue["utterances"]
        boundaries = to_boundaries(dialogue["segments"], len(utterances), f"dialogue {name}", "lengths")
        documents.append(LabelledDocument(name, utterances, boundaries))
    write_split(folder, "test", documents)


def build_wikisection(source, folder):
    """Segue reads WikiSection's own files, so the English ones are only unpacked."""
    with tarfile.open(source) as archive:
        for member in archive:
            name = member.name.rpartition("/")[2]
            if member.isfile() and re.fullmatch(r"wikisection_en_\w+\.json", name):
                with (folder / name).open("wb") as file:
                    shutil.copyfileobj(archive.extractfile(member), file)


class Source(NamedTuple):
    repository: str
    commit: str
    path: str
    build: Callable[[Path, Path], None]


_SEMSIM = "gguex/SemSim_AutoCor", "a75a2b4bd1967de6449378571bea8610c9da2df7"
TOP_LEVEL = ("wiki50", "clinical", "cities", "wikisection")  # their labels are top-level sections
SOURCES = {
    "choi": Source("koomri/text-segmentation", "874d6ef3ca0e402709b70924608d0894be9a93e1", "data/choi", build_choi),
    "wiki50": Source(*_SEMSIM, "corpora/wiki50", build_wiki50),
    "cities": Source(*_SEMSIM, "corpora/cities", build_cities_or_elements),
    "elements": Source(*_SEMSIM, "corpora/elements", build_cities_or_elements),
    "clinical": Source(
        "jacobeisenstein/bayes-seg", "490ddec3d859f30459055e0fbf99f750a37880b9", "data/books/clinical", build_clinical
    ),
    "dialseg711": Source(
        "lxing532/Dialogue-Topic-Segmenter",
        "6e93de6dff4c6f6e138002f8ec067ddd3a5a549c",
        "data/eval/dialseg_711.json",
        build_dialseg,
    ),
    "wikisection": Source(
        "sebastianarnold/WikiSection",
        "9d1bd55da4bc2dc985b5f4493e8214caa86100b8",
        "wikisection_dataset_json.tar.gz",
        build_wikisection,
    ),
}


def check_out(source, clones, scratch):
    """Fetch the source's commit, and give the path of the file or folder that is needed from it."""
    checkout = scratch / source.repository

    def git(*arguments):
        subprocess.run(["git", "-C", checkout, *arguments], check=True, capture_output=True, text=True)

    if not checkout.exists():
        checkout.mkdir(parents=True)
        git("init")
    origin = str(clones.resolve() / source.repository) if clones else f"https://github.com/{source.repository}.git"
    git("fetch", "--depth=1", origin, source.commit)
    git("-c", "core.autocrlf=false", "checkout", source.commit, "--", source.path)
    return checkout / source.path


def build(name, corpora, clones, scratch):
    """Build one corpus, whole or not at all, and give the number of its test documents."""
    source = check_out(SOURCES[name], clones, scratch)
    with tempfile.TemporaryDirectory(dir=corpora, prefix=".building-") as parent:
        draft = Path(parent, name)
        draft.mkdir()
        SOURCES[name].build(source, draft)
        if name in TOP_LEVEL:
            (draft / DESCRIPTION).write_text('{"granularity": "coarse"}\n')
        documents = len(read_corpus(draft))
        draft.rename(corpora / name)
    return documents


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("names", nargs="*", metavar="name", help=f"any of {', '.join(SOURCES)}; by default, all")
    parser.add_argument("--clones", type=Path)
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - SOURCES.keys():
        parser.error(f"there is no source for {', '.join(sorted(unknown))}; use {', '.join(SOURCES)}")
    arguments.corpora.mkdir(parents=True, exist_ok=True)
    failed = False
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.names or SOURCES:
            if (arguments.corpora / name).exists():
                print(f"{name}: is already there")
                continue
            try:
                print(f"{name}: {build(name, arguments.corpora, arguments.clones, Path(scratch))} test documents")
            except (subprocess.CalledProcessError, OSError, segue.SegueError) as error:
                cause = getattr(error, "stderr", None) or str(error)
                print(f"{name}: not built from {SOURCES[name].repository}: {cause.strip()}", file=sys.stderr)
                failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
