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

    splitter = pickle.loads(pickle.dumps(integrations.SegueTextSplitter(max_tokens=8, add_start_index=True)))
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


def count_words(text):
    return len(text.split())


def texts_of(segmenter, text, **options):
    return [chunk.text for chunk in segmenter.split(text).chunks(**options)]


@pytest.fixture
def byte_encodings(monkeypatch):
    """Makes cl100k_base and o200k_base count bytes, so that nothing is downloaded."""
    tiktoken = pytest.importorskip("tiktoken")
    ranks = {bytes([byte]): byte for byte in range(256)}
    for name in ("cl100k_base", "o200k_base"):
        encoding = tiktoken.Encoding(name, pat_str=r"\S+|\s+", mergeable_ranks=ranks, special_tokens={"<|x|>": 256})
        monkeypatch.setitem(tiktoken.registry.ENCODINGS, name, encoding)


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ({"chunk_size": 300, "chunk_overlap": 90}, {"max_chars": 300, "overlap": 90}),
        ({"chunk_size": 300, "length_function": len}, {"max_chars": 300}),
        ({"chunk_overlap": 300}, {"max_chars": 4000, "overlap": 300}),
        ({"chunk_size": 30, "length_function": count_words}, {"max_tokens": 30, "tokenizer": count_words}),
        ({"max_tokens": 40, "chunk_overlap": 10}, {"max_tokens": 40, "overlap": 10}),
    ],
)
def test_langchains_sizes(segmenter, article, theirs, ours):
    pytest.importorskip("langchain_text_splitters")
    assert integrations.SegueTextSplitter(**theirs).split_text(article) == texts_of(segmenter, article, **ours)


def test_langchain_strips_white_space_when_asked(guide):
    pytest.importorskip("langchain_text_splitters")
    text = "\n " + guide
    splitter = integrations.SegueTextSplitter(300, strip_whitespace=True, add_start_index=True)
    for document in splitter.create_documents([text]):
        content, metadata = document.page_content, document.metadata
        assert content == content.strip() == text[metadata["start_index"] : metadata["end_index"]]


def test_langchain_counts_with_a_tiktoken_model(segmenter, article, byte_encodings):
    pytest.importorskip("langchain_text_splitters")
    make = integrations.SegueTextSplitter.from_tiktoken_encoder
    expected = texts_of(segmenter, article, max_tokens=200, tokenizer=str.encode)
    assert make(model_name="gpt-4", chunk_size=200).split_text(article) == expected
    for special, tokens in (({}, 5), ({"allowed_special": "all"}, 1)):
        assert make("cl100k_base", **special).create_documents(["<|x|>"])[0].metadata["tokens"] == tokens
    with pytest.raises(segue.InputError, match="does not know the model 'gpt-0'"):
        make(model_name="gpt-0")


@pytest.mark.parametrize(
    "arguments",
    [
        {"separators": ["\n"]},
        {"keep_separator": True},
        {"chunk_size": 9, "max_tokens": 8},
        {"chunk_overlap": 1, "overlap": 2},
    ],
)
def test_langchain_refuses_what_it_cannot_honour(arguments):
    pytest.importorskip("langchain_text_splitters")
    with pytest.raises(segue.LimitError, match=next(iter(arguments))):
        integrations.SegueTextSplitter(**arguments)


def test_chunk_ids_are_those_of_the_named_file(segmenter, guide, root):
    pytest.importorskip("langchain_text_splitters")
    path = root / "examples/guide.md"

    def ids(**metadata):
        return [d.metadata["chunk_id"] for d in integrations.SegueTextSplitter().create_documents([guide], [metadata])]

    assert ids(source=str(path)) == [chunk.id for chunk in segmenter.split(segue.read(path)).chunks()]
    assert not set(ids(source="a.pdf", page=1)) & set(ids(source="a.pdf", page=2))


def test_llama_indexs_sizes(segmenter, article):
    core = pytest.importorskip("llama_index.core")
    parser = integrations.SegueNodeParser.from_defaults(chunk_size=50, chunk_overlap=20, callback_manager=None)
    nodes = pickle.loads(pickle.dumps(parser))([core.Document(text=article)])
    expected = segmenter.split(article).chunks(max_tokens=50, overlap=20)
    assert [node.text for node in nodes] == [chunk.text for chunk in expected]
    parser.chunk_size = 90  # as Settings.chunk_size does
    assert parser.split_text(article) == texts_of(segmenter, article, max_tokens=90, overlap=20)
    with pytest.raises(ValueError, match="paragraph_separator"):
        integrations.SegueNodeParser(paragraph_separator="\n")


def test_llama_index_never_drops_a_tokenizer_on_the_way_to_a_worker():
    pytest.importorskip("llama_index.core")
    parser = integrations.SegueNodeParser(chunk_size=100, tokenizer=lambda text: len(text))
    with pytest.raises(segue.InputError, match="tokenizer cannot be pickled"):
        pickle.dumps(parser)
    assert max(map(len, parser.split_text(REPEATS))) <= 100
    assert pickle.loads(pickle.dumps(integrations.SegueNodeParser(tokenizer=len))).tokenizer is len


def test_llama_indexs_cache_tells_counting_functions_apart():
    pytest.importorskip("llama_index.core")
    from llama_index.core.ingestion.pipeline import get_transformation_hash

    parsers = [integrations.SegueNodeParser(tokenizer=function) for function in (count_words, texts_of)]
    assert len({get_transformation_hash([], parser) for parser in parsers}) == 2


def test_llama_index_embeds_a_tables_header_and_no_front_matter(segmenter):
    core = pytest.importorskip("llama_index.core")
    text = "---\ntitle: Tides\n---\nSome times.\n\n| port | time |\n|---|---|\n" + "| Leith | noon |\n" * 30
    nodes = integrations.SegueNodeParser(chunk_size=70, prefix_headings=True)([core.Document(text=text)])
    expected = segmenter.split(text).chunks(max_tokens=70, prefix_headings=True)
    assert [node.get_content("embed").strip() for node in nodes] == [chunk.embed_text.strip() for chunk in expected]
    assert all(text[node.start_char_idx : node.end_char_idx] == node.text for node in nodes)


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ({"split_length": 40, "split_overlap": 15}, {"max_tokens": 40, "overlap": 15, "tokenizer": str.split}),
        ({"split_by": "word", "split_threshold": 150}, {"max_tokens": 200, "min_tokens": 150, "tokenizer": str.split}),
        ({"split_by": "token", "split_length": 300}, {"max_tokens": 300, "tokenizer": str.encode}),
    ],
)
def test_haystacks_sizes_after_saving_and_loading(segmenter, article, byte_encodings, theirs, ours):
    haystack = pytest.importorskip("haystack")
    splitter = integrations.SegueDocumentSplitter.from_dict(integrations.SegueDocumentSplitter(**theirs).to_dict())
    found = splitter.run([haystack.Document(content=article)])["documents"]
    assert [document.content for document in found] == texts_of(segmenter, article, **ours)


def test_haystacks_page_numbers_and_empty_documents():
    haystack = pytest.importorskip("haystack")
    documents = [
        haystack.Document(content="\fOn page two. Still on two.\f\fOn page four."),
        haystack.Document(content=""),
        haystack.Document(content="Page number nine.", meta={"page_number": 9}),
    ]
    found = integrations.SegueDocumentSplitter(split_length=3, skip_empty_documents=False).run(documents)["documents"]
    assert [document.meta.get("page_number") for document in found] == [2, 2, 4, None, 9]


@pytest.mark.parametrize(
    "arguments", [{"split_by": "passage"}, {"respect_sentence_boundary": False}, {"split_length": 9, "max_tokens": 8}]
)
def test_haystack_refuses_what_it_cannot_honour(arguments):
    pytest.importorskip("haystack")
    with pytest.raises(segue.LimitError, match=next(iter(arguments))):
        integrations.SegueDocumentSplitter(**arguments)


TABLE = "# Tides\n\n| port | tide |\n|---|---|\n" + "".join(f"| port {row} | {row} m |\n" for row in range(60))


@pytest.mark.parametrize("prefix_headings", [False, True])
def test_langchain_embeds_the_prefix(segmenter, prefix_headings):
    pytest.importorskip("langchain_text_splitters")
    options = {"max_tokens": 80, "prefix_headings": prefix_headings}
    found = integrations.SegueTextSplitter(**options).split_text(TABLE)
    assert found == [chunk.embed_text for chunk in segmenter.split(TABLE).chunks(**options)]
    assert found[-1].startswith("Tides\n\n" * prefix_headings + "| port | tide |")


@pytest.mark.parametrize("prefix_headings", [False, True])
def test_haystack_embeds_the_prefix_and_can_join_the_chunks_again(prefix_headings):
    haystack = pytest.importorskip("haystack")
    from haystack.components.retrievers import SentenceWindowRetriever

    splitter = integrations.SegueDocumentSplitter(max_tokens=80, prefix_headings=prefix_headings)
    found = splitter.run([haystack.Document(content=TABLE)])["documents"]
    assert found[-1].content.startswith("Tides\n\n" * prefix_headings + "| port | tide |")
    assert SentenceWindowRetriever.merge_documents_text(found) == TABLE


def test_every_class_takes_a_segmenter(article):
    haystack = pytest.importorskip("haystack")
    pytest.importorskip("langchain_text_splitters")
    pytest.importorskip("llama_index.core")
    model = segue.load("texttiling")
    expected = texts_of(model, article)
    assert expected != texts_of(segue.load(), article)
    assert integrations.SegueTextSplitter(model=model).split_text(article) == expected
    parser = integrations.SegueNodeParser(model=model)
    for same in (parser, pickle.loads(pickle.dumps(parser)), type(parser).from_dict(parser.to_dict())):
        assert same.split_text(article) == expected
    splitter = integrations.SegueDocumentSplitter(model=model)
    for same in (splitter, type(splitter).from_dict(splitter.to_dict())):
        assert [d.content for d in same.run([haystack.Document(content=article)])["documents"]] == expected


def test_a_missing_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "langchain_text_splitters", None)
    monkeypatch.delitem(sys.modules, "segue.integrations.langchain", raising=False)
    with pytest.raises(segue.SegueError, match=r"'langchain' extra: run .*langchain-text-splitters"):
        integrations.SegueTextSplitter()
