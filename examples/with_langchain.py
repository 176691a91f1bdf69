"""Needs the `langchain` extra."""

from pathlib import Path

from segue.integrations import SegueTextSplitter

text = Path(__file__).with_name("guide.md").read_text("utf-8")
for document in SegueTextSplitter(max_tokens=128).create_documents([text], [{"source": "guide.md"}]):
    print(document.metadata)
