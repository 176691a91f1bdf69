"""Index a file twice, and see that nothing is embedded again. Needs the `langchain` extra."""

from pathlib import Path

from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.indexing import InMemoryRecordManager, index
from langchain_core.vectorstores import InMemoryVectorStore

from segue.integrations import SegueLoader, SegueTextSplitter

loader = SegueLoader(Path(__file__).with_name("allotment.vtt"), max_tokens=128)
records, store = InMemoryRecordManager("talks"), InMemoryVectorStore(DeterministicFakeEmbedding(size=8))
for _ in range(2):
    print(index(loader, records, store, cleanup="scoped_full", source_id_key="source", key_encoder="sha256"))

# Text that has been read already goes to the splitter.
text = Path(__file__).with_name("guide.md").read_text("utf-8")
for document in SegueTextSplitter(max_tokens=128).create_documents([text], [{"source": "guide.md"}]):
    print(document.metadata)
