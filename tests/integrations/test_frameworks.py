import pickle
import sys

import pytest

import segue
from segue import integrations

REPEATS = "Yes. Yes. Yes. Yes. Yes. End. " * 12


@pytest.fixture(scope="module")
def spans(segmenter):
    return [(chunk.start, chunk.end) for chunk in segmenter.split(REPEATS).chunks(max_tokens=8)]


def test_langchain(spans):
    splitters = pytest.importorskip("langchain_text_splitters")
    from langchain_core.documents import Document

    splitter = pickle.loads(pickle.dumps(integrations.SegueTextSplitter(max_tokens=8)))
    assert isinstance(splitter, splitters.TextSplitter)
    found = splitter.transform_documents([Document(" \n"), Document(REPEATS, metadata={"page": 3})])
    assert [(d.metadata["start_index"], d.metadata["end_index"]) for d in found] == spans
    assert [d.page_content for d in found] == splitter.split_text(REPEATS) == [REPEATS[a:b] for a, b in spans]
    assert {d.metadata["page"] for d in found} == {3}


def test_llama_index(spans):
    core = pytest.importorskip("llama_index.core")
    parser = integrations.SegueNodeParser.from_dict(integrations.SegueNodeParser(max_tokens=8).to_dict())
    document = core.Document(text=REPEATS, metadata={"page": 3})
    nodes = parser.get_nodes_from_documents([document])
    assert [(node.start_char_idx, node.end_char_idx) for node in nodes] == spans
    assert {(node.ref_doc_id, node.metadata["page"]) for node in nodes} == {(document.id_, 3)}
    assert nodes[0].next_node.node_id == nodes[1].node_id
    assert all(node.get_content("embed").strip() == node.text.strip() for node in nodes)
    finer = integrations.SegueNodeParser(max_tokens=4)(nodes)
    assert [node.start_char_idx for node in finer] == list(range(0, len(REPEATS), 5))


def test_llama_index_embeds_the_prefix_and_nothing_else(segmenter, guide):
    core = pytest.importorskip("llama_index.core")
    nodes = integrations.SegueNodeParser(prefix_headings=True)([core.Document(text=guide, metadata={"page": 3})])
    expected = segmenter.split(guide).chunks(prefix_headings=True)
    assert [node.get_content("embed").strip() for node in nodes] == [chunk.embed_text.strip() for chunk in expected]


def test_haystack_after_saving_and_loading(spans, python, tmp_path):
    haystack = pytest.importorskip("haystack")
    pipeline = haystack.Pipeline()
    pipeline.add_component("split", integrations.SegueDocumentSplitter(max_tokens=8))
    source = haystack.Document(content=REPEATS, meta={"page": 3})
    found = haystack.Pipeline.loads(pipeline.dumps()).run({"split": {"documents": [source]}})["split"]["documents"]
    assert [(d.meta["split_idx_start"], d.meta["split_idx_end"]) for d in found] == spans
    assert len({d.id for d in found}) == len(found)
    assert {(d.meta["source_id"], d.meta["page"]) for d in found} == {(source.id, 3)}
    code = f"""
        from haystack import Pipeline
        loaded = Pipeline.loads({pipeline.dumps()!r}, allowed_modules=["segue.integrations.haystack"])
        print(loaded.get_component("split").options["max_tokens"])
        """
    assert python(code).strip() == "8"


def test_haystack_saves_a_counting_function():
    pytest.importorskip("haystack")
    splitter = integrations.SegueDocumentSplitter(tokenizer=len)
    assert type(splitter).from_dict(splitter.to_dict()).options["tokenizer"] is len


def test_a_missing_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "langchain_text_splitters", None)
    monkeypatch.delitem(sys.modules, "segue.integrations.langchain", raising=False)
    with pytest.raises(segue.SegueError, match=r'pip install ".\[langchain\]"'):
        integrations.SegueTextSplitter()
