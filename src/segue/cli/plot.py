"""`segue plot`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from segue.cli import options
from segue.errors import InputError, UsageError

Kind = StrEnum("Kind", ["dots", "tsne"])


def plot(
    corpus: Annotated[Path, Argument(metavar="CORPUS", help="Labelled documents, or a saved segmentation.")],
    output: Annotated[str, Option("--output", "-o", metavar="FILE", help="A .png, .svg or .pdf file.")],
    kind: Annotated[Kind, Option(help="A dot plot of similarities, or t-SNE by topic.")] = Kind.dots,
    embedding: Annotated[
        list[str] | None,
        Option("--embedding", "-e", metavar="NAME", help="words, static, slstm or a topic model's folder. Repeatable."),
    ] = None,
    document: Annotated[int, Option(metavar="N", min=1, help="Which document the dot plot shows.")] = 1,
    split: options.CorpusSplit = options.Split.test,
) -> None:
    """Draw how well sentence embeddings separate the topics of a labelled corpus."""
    from segue.evaluation import plotting
    from segue.evaluation.corpora import corpus_files, read_corpus
    from segue.scoring.loaders import embedding_featurizer
    from segue.support.outputs import check_output, open_output

    format = Path(output).suffix[1:].lower()
    if format not in plotting.FORMATS:
        raise UsageError(f"{output}: is not the name of a picture; end it in .png, .svg or .pdf")
    check_output(output, corpus_files(corpus), kind="picture")
    embeddings = {name: embedding_featurizer(name) for name in embedding or ("words", "static")}
    documents = read_corpus(corpus, split)
    if document > len(documents):
        raise InputError(f"{corpus}: has no document {document}; give a number up to {len(documents)}")
    if kind == Kind.tsne:
        picture = plotting.tsne_plot(documents, embeddings, format)
    else:
        picture = plotting.dot_plot(documents[document - 1], embeddings, format)
    with open_output(output, kind="picture") as file:
        file.write(picture)
