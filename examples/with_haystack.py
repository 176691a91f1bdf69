"""Needs the `haystack` extra."""

from pathlib import Path

from haystack import Document, Pipeline

from segue.integrations import SegueDocumentSplitter

pipeline = Pipeline()
pipeline.add_component("splitter", SegueDocumentSplitter(max_tokens=128))
pipeline = Pipeline.loads(pipeline.dumps())

text = Path(__file__).with_name("guide.md").read_text("utf-8")
for document in pipeline.run({"splitter": {"documents": [Document(content=text)]}})["splitter"]["documents"]:
    print(document.meta)
