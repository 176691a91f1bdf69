"""Loading files into each framework, and indexing them again after an edit."""

import uuid
from dataclasses import replace

import pytest

import segue
from segue import integrations

pytest.importorskip("langchain_text_splitters")
haystack = pytest.importorskip("haystack")
llama = pytest.importorskip("llama_index.core")

NEW_SECTION = "# Foreword\n\nThis section is new.\n\n"
HANDBOOK = "".join(f"# Harbour {number}\n\nIt has {number} berths, and a light.\n\n" for number in range(30))


def langchain_loader(path, **options):
    return [(d.id, d.page_content, d.metadata) for d in integrations.SegueLoader(path, **options).load()]


def llama_reader(path, **options):
    documents = integrations.SegueReader(**options).load_data(path)
    assert all(document.get_content("embed") == document.text for document in documents)
    return [(document.id_, document.text, document.metadata) for document in documents]


def haystack_converter(path, **options):
    pipeline = haystack.Pipeline()
    pipeline.add_component("convert", integrations.SegueConverter(**options))
    found = haystack.Pipeline.loads(pipeline.dumps()).run({"sources": [path]})["convert"]["documents"]
    return [(document.id, document.content, document.meta) for document in found]


@pytest.fixture(params=[langchain_loader, llama_reader, haystack_converter])
def load(request):
    return request.param


def test_a_loader_gives_times_and_speakers(load, talk, talk_path):
    found = [
        (text, metadata["start_time"], metadata["end_time"], metadata["speakers"], metadata["chunk_id"])
        for _, text, metadata in load(talk_path, max_tokens=90)
    ]
    assert found == [
        (c.text, c.start_time, c.end_time, ", ".join(c.speakers), c.id) for c in talk.chunks(max_tokens=90)
    ]


def test_a_loader_gives_pages_and_headings(load, segmenter, tmp_path):
    paged = replace(segue.parse(HANDBOOK), page_starts=(0, HANDBOOK.index("It has 1 ")))
    segmenter.split(paged).save(tmp_path / "handbook.json")
    found = [(m["headings"], m["page_number"], m["last_page_number"]) for _, _, m in load(tmp_path / "handbook.json")]
    assert found[:3] == [("Harbour 0", 1, 1), ("Harbour 1", 1, 2), ("Harbour 2", 2, 2)]


def test_a_loader_reads_a_folder_and_raises_for_a_bad_file(load, tmp_path):
    (tmp_path / "package.json").write_text('{"name": "no document"}')
    (tmp_path / "posts.jsonl").write_text('{"body": "A post.", "author": "Ann", "source": "web"}')
    [(_, text, metadata)] = load(tmp_path, text_field="body")
    assert (text, metadata["author"], metadata["record_source"]) == ("A post.", "Ann", "web")
    with pytest.raises(Exception, match="no such file"):  # Haystack wraps the error in one of its own
        load(tmp_path / "gone.md")


def test_a_loaders_chunks_outlast_an_edit_and_another_spelling_of_the_path(load, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "x.md").write_text(HANDBOOK)
    before = [(uuid.UUID(id), metadata["source"]) for id, _, metadata in load("x.md")]
    (tmp_path / "x.md").write_text(NEW_SECTION + HANDBOOK)
    assert [(uuid.UUID(id), metadata["source"]) for id, _, metadata in load("./x.md")][1:] == before


def test_haystack_converts_an_upload(talk, talk_path):
    upload = haystack.dataclasses.ByteStream(talk_path.read_bytes(), meta={"file_path": "talk.vtt"})
    found = integrations.SegueConverter().run([upload, upload], meta=[{"customer": 1}, {"customer": 2}])["documents"]
    assert [document.meta["start_time"] for document in found] == [chunk.start_time for chunk in talk.chunks()] * 2
    assert len({document.meta["source_id"] for document in found}) == 2


def test_langchains_index_adds_only_what_is_new():
    from langchain_core.embeddings import DeterministicFakeEmbedding
    from langchain_core.indexing import InMemoryRecordManager, index
    from langchain_core.vectorstores import InMemoryVectorStore

    stores = InMemoryRecordManager("test"), InMemoryVectorStore(DeterministicFakeEmbedding(size=2))
    for text in (HANDBOOK, NEW_SECTION + HANDBOOK):
        documents = integrations.SegueTextSplitter().create_documents([text], [{"source": "x.md"}])
        counts = index(documents, *stores, cleanup="incremental", source_id_key="source", key_encoder="sha256")
    assert (counts["num_added"], counts["num_skipped"], counts["num_deleted"]) == (1, 30, 0)


def test_llama_indexs_pipeline_embeds_only_what_is_new(tmp_path):
    from llama_index.core.ingestion import IngestionPipeline
    from llama_index.core.storage.docstore import SimpleDocumentStore
    from llama_index.core.vector_stores import SimpleVectorStore

    stores = {"docstore": SimpleDocumentStore(), "vector_store": SimpleVectorStore()}
    pipeline = IngestionPipeline(transformations=[llama.MockEmbedding(embed_dim=2)], **stores)
    for text in (HANDBOOK, NEW_SECTION + HANDBOOK):
        (tmp_path / "x.md").write_text(text, newline="")
        embedded = pipeline.run(documents=integrations.SegueReader().load_data(tmp_path))
    assert [node.text for node in embedded] == [NEW_SECTION]


def llama_ids(*documents):
    given = [llama.Document(text=text, metadata=metadata) for text, metadata in documents]
    return [node.id_ for node in integrations.SegueNodeParser()(given)]


def haystack_ids(*documents):
    given = [haystack.Document(content=text, meta=metadata) for text, metadata in documents]
    return [document.id for document in integrations.SegueDocumentSplitter().run(given)["documents"]]


@pytest.mark.parametrize("ids", [llama_ids, haystack_ids])
def test_a_splitters_ids_outlast_an_edit(ids):
    before = ids((HANDBOOK, {"file_path": "x.md", "file_size": 10}))
    assert ids((NEW_SECTION + HANDBOOK, {"file_path": "./x.md", "file_size": 20}))[1:] == before
    assert ids((NEW_SECTION + HANDBOOK, {}))[1:] == ids((HANDBOOK, {}))


@pytest.mark.parametrize("ids", [llama_ids, haystack_ids])
def test_other_documents_get_other_ids(ids):
    first, second = ({"file_path": "x.md", "customer": customer} for customer in (1, 2))
    assert not set(ids((HANDBOOK, first))) & set(ids((HANDBOOK, second)))
    assert len(set(ids((HANDBOOK, first), (HANDBOOK, first)))) == 60


def test_llama_index_respects_a_documents_own_id_and_an_id_function():
    def ids(name, **options):
        return {node.id_ for node in integrations.SegueNodeParser(**options)([llama.Document(text=HANDBOOK, id_=name)])}

    assert ids("a") == ids("a")
    assert not ids("a") & ids("b")
    assert "a-29" in ids("a", id_func=lambda number, document: f"{document.id_}-{number}")
