"""The share of a document's chunks that each framework keeps after one small edit, with every class at its defaults.

python benchmarks/reindexing.py FILE... [--characters N]

Each file is cut to its first N characters and indexed. Then a sentence is inserted, a sentence is deleted or a word is
changed, at a tenth, a half and nine tenths of the way through, and the file is indexed again.
"""

import argparse
import copy
import logging
import os
import re
import tempfile
from functools import partial
from pathlib import Path

os.environ["HAYSTACK_TELEMETRY_ENABLED"] = "False"

import numpy as np
from haystack.components.converters import TextFileToDocument
from haystack.document_stores.in_memory import InMemoryDocumentStore
from haystack.document_stores.types import DuplicatePolicy
from langchain_core.documents import Document
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.indexing import InMemoryRecordManager, index
from langchain_core.vectorstores import InMemoryVectorStore
from langchain_text_splitters import RecursiveCharacterTextSplitter
from llama_index.core import MockEmbedding, SimpleDirectoryReader
from llama_index.core.ingestion import DocstoreStrategy, IngestionPipeline
from llama_index.core.storage.docstore import SimpleDocumentStore
from llama_index.core.vector_stores import SimpleVectorStore

from segue import integrations

PLACES = (0.1, 0.5, 0.9)
SENTENCE = re.compile(r"(?<=[.?!] )[^.?!\n]{20,}[.?!] ")


def edits(text):
    for place in PLACES:
        start, end = SENTENCE.search(text, int(place * len(text))).span()
        yield text[:start] + "This was checked again in the spring, and nothing had changed. " + text[start:]
        yield text[:start] + text[end:]
        yield text[:start] + re.sub(r"\w+", "Altogether", text[start:end], count=1) + text[end:]


# Each of these takes a way to get a file's chunks, and indexes the file as it is. It returns a function that indexes
# the file again, on top of that first run, and gives the share of the chunks that were not added anew.


def langchain(chunks, cleanup="incremental", batch_size=10_000):
    run = partial(index, cleanup=cleanup, source_id_key="source", key_encoder="sha256", batch_size=batch_size)
    stores = InMemoryRecordManager("segue"), InMemoryVectorStore(DeterministicFakeEmbedding(size=2))
    run(chunks(), *stores)

    def again():
        counts = run(chunks(), *copy.deepcopy(stores))
        return counts["num_skipped"] / (counts["num_skipped"] + counts["num_added"])

    return again


def llama_index_ids(chunks):
    before = {node.id_ for node in chunks()}
    return lambda: np.mean([node.id_ in before for node in chunks()])


def llama_index_pipeline(chunks):
    def run(documents, docstore, vector_store):
        stores = {"docstore": docstore, "vector_store": vector_store, "docstore_strategy": DocstoreStrategy.UPSERTS}
        return IngestionPipeline(transformations=[MockEmbedding(embed_dim=2)], **stores).run(documents=documents)

    stores = SimpleDocumentStore(), SimpleVectorStore()
    run(chunks(), *stores)

    def again():
        documents = chunks()
        return 1 - len(run(documents, *copy.deepcopy(stores))) / len(documents)

    return again


def haystack_store(chunks):
    before = chunks()

    def again():
        store, documents = InMemoryDocumentStore(), chunks()
        store.write_documents(before)
        return 1 - store.write_documents(documents, DuplicatePolicy.SKIP) / len(documents)

    return again


def systems(path):
    def split_by(splitter):
        return lambda: splitter.split_documents([Document(path.read_text("utf-8"), metadata={"source": str(path)})])

    def parsed():
        documents = SimpleDirectoryReader(input_files=[path]).load_data()
        return IngestionPipeline(transformations=[integrations.SegueNodeParser()]).run(documents=documents)

    def split():
        return integrations.SegueDocumentSplitter().run(TextFileToDocument().run([path])["documents"])["documents"]

    ours, theirs = integrations.SegueTextSplitter(), RecursiveCharacterTextSplitter(chunk_size=1000, chunk_overlap=0)
    return {
        "LangChain `index`, its recursive splitter": lambda: langchain(split_by(theirs)),
        "the same in its default batches of 100": lambda: langchain(split_by(theirs), batch_size=100),
        "LangChain `index`, `SegueTextSplitter`": lambda: langchain(split_by(ours)),
        "the same in batches of 100": lambda: langchain(split_by(ours), batch_size=100),
        'the same with `cleanup="scoped_full"`': lambda: langchain(split_by(ours), "scoped_full", 100),
        "LangChain `index`, `SegueLoader`": lambda: langchain(lambda: integrations.SegueLoader(path)),
        "LlamaIndex node ids, `SegueNodeParser`": lambda: llama_index_ids(parsed),
        "LlamaIndex upserts, `SegueReader`": lambda: llama_index_pipeline(
            lambda: integrations.SegueReader().load_data(path)
        ),
        "Haystack store, `SegueDocumentSplitter`": lambda: haystack_store(split),
        "Haystack store, `SegueConverter`": lambda: haystack_store(
            lambda: integrations.SegueConverter().run([path])["documents"]
        ),
    }


def main(files, characters):
    texts = [file.read_text("utf-8")[:characters] for file in files]
    print("| framework | kept, mean | kept, worst edit |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "document.txt")
        for name, first_run in systems(path).items():
            kept = []
            for text in texts:
                path.write_text(text, "utf-8")
                again = first_run()
                for edited in edits(text):
                    path.write_text(edited, "utf-8")
                    kept.append(again())
            print(f"| {name} | {np.mean(kept):.1%} | {min(kept):.1%} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--characters", type=int, default=100_000)
    options = parser.parse_args()
    logging.getLogger("haystack").setLevel(logging.ERROR)  # it warns of every chunk that it already holds
    main(options.files, options.characters)
