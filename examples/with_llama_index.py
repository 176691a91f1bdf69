"""Index a file twice, and see that nothing is embedded again. Needs the `llama-index` extra."""

from pathlib import Path

from llama_index.core import Document, MockEmbedding
from llama_index.core.ingestion import DocstoreStrategy, IngestionPipeline
from llama_index.core.storage.docstore import SimpleDocumentStore
from llama_index.core.vector_stores import SimpleVectorStore

from segue.integrations import SegueNodeParser, SegueReader

pipeline = IngestionPipeline(
    transformations=[MockEmbedding(embed_dim=8)],
    docstore=SimpleDocumentStore(),
    vector_store=SimpleVectorStore(),
    docstore_strategy=DocstoreStrategy.UPSERTS_AND_DELETE,
)
for _ in range(2):
    chunks = SegueReader(max_tokens=128).load_data(Path(__file__).with_name("allotment.vtt"))
    print(f"embedded {len(pipeline.run(documents=chunks))} of {len(chunks)}")

# Text that has been read already goes to the node parser.
text = Path(__file__).with_name("guide.md").read_text("utf-8")
for node in SegueNodeParser(max_tokens=128).get_nodes_from_documents([Document(text=text, id_="guide")]):
    print(node.start_char_idx, node.end_char_idx, node.metadata)
