"""Index a file twice, and see that nothing is embedded again. Needs the `haystack` extra."""

from dataclasses import replace
from pathlib import Path

from haystack import Document
from haystack.components.embedders import MockDocumentEmbedder
from haystack.document_stores.in_memory import InMemoryDocumentStore
from haystack.document_stores.types import DuplicatePolicy

from segue.integrations import SegueConverter, SegueDocumentSplitter

store, embedder = InMemoryDocumentStore(return_embedding=True), MockDocumentEmbedder()
for _ in range(2):
    chunks = SegueConverter(max_tokens=128).run([Path(__file__).with_name("allotment.vtt")])["documents"]
    same_file = {"field": "meta.source_id", "operator": "==", "value": chunks[0].meta["source_id"]}
    stored = {document.id: document.embedding for document in store.filter_documents(same_file)}
    kept = [replace(chunk, embedding=stored[chunk.id]) for chunk in chunks if chunk.id in stored]
    new = embedder.run([chunk for chunk in chunks if chunk.id not in stored])["documents"]
    store.write_documents(kept + new, DuplicatePolicy.OVERWRITE)
    store.delete_documents(list(stored.keys() - {chunk.id for chunk in chunks}))
    print(f"embedded {len(new)} of {len(chunks)}")

# Text that has been read already goes to the splitter.
text = Path(__file__).with_name("guide.md").read_text("utf-8")
guide = Document(content=text, meta={"file_path": "guide.md"})
for document in SegueDocumentSplitter(max_tokens=128).run([guide])["documents"]:
    print(document.meta)
