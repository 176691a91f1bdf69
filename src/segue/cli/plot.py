"""`segue plot`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from segue.cli import options
from segue.cli.messages import usage
from segue.errors import InputError

Kind = StrEnum("Kind", ["dots", "tsne"])


def plot(
    corpus: Annotated[Path, Argument(metavar="CORPUS", help="Labelled documents, or a saved segmentation.")],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="A .png, .svg or .pdf file.")],
    kind: Annotated[Kind, Option(help="Similarity dots with boundaries, or t-SNE by topic.")] = Kind.dots,
    embedding: Annotated[
        list[str] | None,
        Option("--embedding", "-e", metavar="NAME", help="words, static or a topic model's folder. Repeatable."),
    ] = None,
    document: Annotated[int, Option(metavar="N", min=1, help="The document of the dot plot.")] = 1,
    split: options.CorpusSplit = options.Split.test,
) -> None:
    """Draw how sentence embeddings part the topics, side by side."""
    from segue.evaluation import plotting
    from segue.evaluation.corpora import read_corpus
    from segue.scoring.methods import embedding_featurizer

    with usage():
        if output.suffix[1:].lower() not in plotting.FORMATS:
            raise InputError(f"{output}: is not the name of a picture; end it in .png, .svg or .pdf")
    readers = {name: embedding_featurizer(name) for name in embedding or ("words", "static")}
    documents = read_corpus(corpus, split)
    if document > len(documents):
        raise InputError(f"{corpus}: has no document {document}; give a number up to {len(documents)}")
    if kind == Kind.tsne:
        plotting.tsne_plot(documents, readers, output)
    else:
        plotting.dot_plot(documents[document - 1], readers, output)
