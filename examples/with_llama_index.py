"""Needs the `llama-index` extra."""

from pathlib import Path

from llama_index.core import Document
from llama_index.core.ingestion import IngestionPipeline

from segue.integrations import SegueNodeParser

text = Path(__file__).with_name("guide.md").read_text("utf-8")
pipeline = IngestionPipeline(transformations=[SegueNodeParser(max_tokens=128)])
for node in pipeline.run(documents=[Document(text=text)]):
    print(node.start_char_idx, node.end_char_idx, node.metadata)
