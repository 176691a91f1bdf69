"""From text to a segmentation: read, score, choose."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Unpack

from segue.cutting import layout
from segue.cutting.limits import LimitKeywords, Limits, check_against, cut
from segue.document import Document
from segue.errors import InputError, ModelError, warn
from segue.evidence import Evidence, Method, Passage
from segue.llm.server import Server, named_server
from segue.models.bundled import MULTILINGUAL, bundled_model
from segue.models.constants import ChapterConstants
from segue.models.neural import NeuralFolder, bundled, find_folder
from segue.models.sessions import check_device
from segue.readers import read_prose
from segue.results.segments import Segment
from segue.scoring.methods import METHODS, ModelRequest, load_method, untrained_methods
from segue.scoring.network.live import LiveScorer
from segue.scoring.network.scorer import NeuralScorer
from segue.segmentation import Segmentation
from segue.streaming import LOOKAHEAD, MAX_DELAY, Stream, StreamOptions
from segue.support.batching import batched
from segue.support.files import AnyPath, shorten
from segue.text.languages import ENGLISH, check_language

if TYPE_CHECKING:
    from segue.scoring.sentence_vectors import Embed

_BATCH_DOCUMENTS, _BATCH_CHARACTERS = 32, 200_000


class Segmenter:
    """A model that is ready to split text. Get one from `segue.load`. It can be shared between threads, and pickled.

    Example:
        >>> segmenter = segue.load()
        >>> segmenter.split("The tide came in. The boats rose.").text
        'The tide came in. The boats rose.'
    """

    def __init__(
        self, method: Method, foreign: Method | None = None, announced: bool = False, server: Server | None = None
    ) -> None:
        """Use `method`, or for other languages than English `foreign` if given, with a warning if `announced`."""
        self._method, self._foreign, self._announced = method, foreign, announced
        self._server = server  # the chat server that the method asks, if any

    @property
    def name(self) -> str:
        """The name of the weights. Each result records those that it came from, which depend on its language."""
        return self._method.id.name

    def __repr__(self) -> str:
        return f"<Segmenter {self.name}>"

    def split(self, text: str | Document, *, lang: str | None = None, **limits: Unpack[LimitKeywords]) -> Segmentation:
        """Split a text where its topic changes.

        Args:
            text: Plain text or Markdown, or a document from `segue.read`. A string is never taken for a path.
            lang: The language's code, such as "de". By default it is guessed.
            **limits: Any of `granularity` ("coarse", "normal", "fine", or a number from 0 to 4), `count`,
                `min_sentences`, `max_sentences`, `min_words` and `max_words`; and for a timed transcript
                `min_duration`, `max_duration` and `at`, a list of times at which a segment must start. A time is a
                number of seconds, or a string such as "5m" or "1:30".

        Returns:
            The segments, which tile the text.

        Raises:
            InputError: `text` is not a string or a document or is too long, or `lang` is not a language code.
            LimitError: A limit is not valid, or the limits cannot all be met.
            ModelError: The model's files are damaged, or its server fails.

        Example:
            >>> result = segue.load().split(segue.read("examples/lighthouse.txt"), count=3)
            >>> len(result), result[0].start
            (3, 0)
        """
        return self._split_all([_document(text, check_language(lang))], Limits(limits))[0]

    def split_sentences(
        self, sentences: Iterable[str], *, lang: str | None = None, **limits: Unpack[LimitKeywords]
    ) -> Segmentation:
        """Split a text whose sentences you have found yourself.

        Args:
            sentences: The sentences, in order. A space is added after each that does not end in white space.
            lang: The language's code. By default it is guessed.
            **limits: The same limits as for `split`.

        Returns:
            The segments. Their `boundaries` are indices into `sentences`.

        Raises:
            InputError: `sentences` is one string, or holds something that is not a string.
            LimitError: A limit is not valid, or the limits cannot all be met.

        Example:
            >>> sentences = ["Cats purr.", "They nap.", "Taxes rose.", "Prices too."]
            >>> segue.load().split_sentences(sentences, count=2, max_sentences=2).boundaries
            [2]
        """
        return self.split(Document.from_sentences(sentences, check_language(lang)), **limits)

    def pipe(
        self, texts: Iterable[str | Document], *, lang: str | None = None, **limits: Unpack[LimitKeywords]
    ) -> Iterator[Segmentation]:
        """Split many texts. This is quicker than calling `split` on each, and gives the same results.

        Args:
            texts: Strings or documents. They are taken a few at a time, so there may be any number.
            lang: The language's code. By default it is guessed for each text.
            **limits: The same limits as for `split`.

        Returns:
            An iterator over the results, in the order of the texts.

        Raises:
            InputError: `texts` is one string, or holds something that is not a string or a document.
            LimitError: A limit is not valid, or cannot be met in one of the texts.

        Example:
            >>> [len(result) for result in segue.load().pipe(["One short text.", ""])]
            [1, 0]
        """
        if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
            raise InputError(f"pipe takes many texts, got {type(texts).__name__}: for one text, call split()")
        checked, code = Limits(limits), check_language(lang)
        documents = (_document(text, code) for text in texts)
        batches = batched(documents, _BATCH_DOCUMENTS, lambda document: len(document.text), _BATCH_CHARACTERS)
        return (result for batch in batches for result in self._split_all(batch, checked))

    def stream(
        self,
        pieces: Iterable[str],
        *,
        lang: str | None = None,
        lookahead: int = LOOKAHEAD,
        max_delay: float | str = MAX_DELAY,
        format: str = "auto",
        source: str | None = None,
        **limits: Unpack[LimitKeywords],
    ) -> Iterator[Segment]:
        """Split text or timed captions as they arrive.

        Args:
            pieces: The input, in pieces of any size, such as the lines of an open file. It may be prose, SRT, WebVTT,
                a recogniser's console lines or JSON lines.
            lang: The language's code. By default it is guessed.
            lookahead: The most sentences that may follow a cut before its segment is given, from 8 to 256. A limit
                on length may delay a segment further.
            max_delay: The longest that a cut in captions may wait, by their own times: seconds, or a string such as
                "1m". A silence of this length starts a segment.
            format: "auto" recognises the format from the first characters. "text" reads anything as prose.
            source: A name for the input, which messages and matches use.
            **limits: The same limits as for `split`, except `count` and `at`.

        Returns:
            An iterator over the segments. Each is final, and together they tile the text, or the captions' spoken
            words. If `pieces` raises an exception, the open segments are given first.

        Raises:
            InputError: `pieces` is not an iterable of strings, or is in a format that must be read whole.
            LimitError: A delay or a limit is not valid, or a duration is limited in a stream without times.

        Example:
            >>> with open("examples/allotment.vtt", encoding="utf-8") as captions:
            ...     segments = list(segue.load().stream(captions, max_duration="2m"))
            >>> max(segment.end_time - segment.start_time for segment in segments) <= 120
            True
        """
        if isinstance(pieces, bytes) or not isinstance(pieces, Iterable):
            raise InputError(f"stream takes pieces of text, got {type(pieces).__name__}: pass an iterable of str")
        if self._server is not None:
            raise InputError("the model 'llm' reads a whole text, and a stream has no end; use 'fast' or 'accurate'")
        options = StreamOptions.of(lookahead, max_delay, limits)

        def live(method: Method) -> Method:
            return LiveScorer(method, lookahead) if isinstance(method, NeuralScorer) else method

        def new_splitter() -> Callable[[Document], Segmentation]:
            segmenter = Segmenter(live(self._method), self._foreign and live(self._foreign), self._announced)
            return partial(segmenter.split, granularity=options.limits.get("granularity"))

        return Stream(new_splitter, options, check_language(lang), source).over(pieces, format)

    def _method_for(self, document: Document) -> Method:
        if self._foreign is None or document.lang == ENGLISH:
            return self._method
        if self._announced:
            warn(f"{self.name} reads only English, so 'fast' was used for text in {document.lang!r}")
        return self._foreign

    def _chapter_constants(self, document: Document) -> ChapterConstants:
        """Give the constants of the weights that read this document. A method with none takes those of `fast`."""
        method = self._method if self._foreign is None or document.lang == ENGLISH else self._foreign
        return (method.folder if isinstance(method, NeuralScorer) else bundled()).chapters

    def _split_all(self, documents: Sequence[Document], limits: Limits) -> list[Segmentation]:
        for document in documents:  # what can be refused without the model is refused before it runs
            check_against(document, limits)
        results = []
        for scored in self._score(documents, limits.get("count")):
            pinned, boundaries = cut(scored.document, scored._evidence.gains, limits)
            results.append(scored._with_boundaries(boundaries, limits)._with_document(pinned))
        return results

    def _score(self, documents: Sequence[Document], count: int | None) -> list[Segmentation]:
        """Give each document with its evidence, not yet cut. Some methods score for a known count of segments."""
        methods = [self._method_for(document) for document in documents]
        shown = [layout.prose(document) for document in documents]
        passages: dict[Method, list[Passage]] = {}
        for document, method, rows in zip(documents, methods, shown, strict=True):
            if len(rows) > 1:
                passages.setdefault(method, []).append(layout.passage(document, rows, count))
        scored = {method: iter(method.score(own)) for method, own in passages.items()}
        results = []
        for document, method, rows in zip(documents, methods, shown, strict=True):
            found = next(scored[method]) if len(rows) > 1 else Evidence.none(len(rows))
            evidence = layout.with_layout(document, rows, found)
            results.append(Segmentation(document, evidence, [], evidence.stand_in or method.id, Limits()))
        return results


def _document(text: str | Document, lang: str | None) -> Document:
    if isinstance(text, Document):
        return text if lang is None else replace(text, lang=lang)
    if not isinstance(text, str):
        raise InputError(
            f"expected a str or a Document, got {type(text).__name__}: for a file, pass segue.read(path); "
            "for a list of sentences, call split_sentences()"
        )
    return read_prose(text, lang)


def load(
    model: AnyPath = "fast",
    *,
    device: str = "cpu",
    embedding: "AnyPath | Embed | None" = None,
    llm: str | None = None,
    llm_model: str | None = None,
    llm_instructions: str | None = None,
    title_timeout: float | None = None,
) -> Segmenter:
    """Load a model, or a method that needs no training.

    Args:
        model: A bundled model ("fast", "accurate", the papers' "xing" and "slstm", or the name of its weights, such as
            "fast-3"), the folder that `segue.train` wrote, or one of the methods "texttiling", "dp", "bayesseg",
            "graphseg", "ddcrp" and "random". With "llm", a language model on a chat server places the cuts and titles
            them.
        device: Where a model's encoder runs: "cpu", "cuda", "directml" or "coreml".
        embedding: The sentence vectors for "texttiling" or "dp": "words", "static", "slstm", a topic model's folder,
            or a function from a list of sentences to their vectors. The model "dp:static" is short for
            `load("dp", embedding="static")`.
        llm: For the model "llm", the address of its server, to which the whole text is sent. This and the next three
            are as for `Titler`.
        llm_model: The name of the model on that server.
        llm_instructions: What to add to each request, such as a house style or the spelling of names.
        title_timeout: The longest wait for one answer, in seconds.

    Returns:
        A segmenter. The weights are read when it is first used.

    Raises:
        InputError: The server's options are not valid, or the model takes none.
        ModelError: There is no such model, embedding or device, or the folder is damaged.

    Example:
        >>> segue.load("dp", embedding="static")
        <Segmenter dp:static>
    """
    check_device(device)
    name, _, named_embedding = model.partition(":") if isinstance(model, str) else ("", "", "")
    is_untrained = name in untrained_methods()
    if embedding is not None or (is_untrained and named_embedding):
        given_twice = embedding is not None and named_embedding
        if given_twice or not (is_untrained and METHODS[name].takes_embedding):
            takers = " or ".join(repr(method) for method, row in METHODS.items() if row.takes_embedding)
            raise ModelError(f"{shorten(str(model), 200)} cannot take that embedding; give one, to {takers}")
    server = named_server(llm, llm_model, llm_instructions, title_timeout)
    if server is not None and not (is_untrained and METHODS[name].takes_server):
        raise InputError(f"{shorten(str(model), 200)} asks no server; load 'llm', or give the server to a Titler")
    if is_untrained:
        request = ModelRequest(name, embedding=named_embedding or embedding, device=device, server=server)
        return Segmenter(load_method(request), server=server)
    folder = find_folder(model)
    method = load_method(ModelRequest(folder.method, folder, device=device))
    if named := bundled_model(model):
        return Segmenter(method, NeuralScorer(bundled(named.other_languages)), announced=named.english != "fast")
    if isinstance(folder, NeuralFolder) and folder.encoder is not None:
        return Segmenter(method, NeuralScorer(bundled(MULTILINGUAL)), announced=True)
    return Segmenter(method)


def as_segmenter(model: AnyPath | Segmenter, device: str = "cpu") -> Segmenter:
    """Load a model that is given by its name or folder. A segmenter is returned as it is."""
    return model if isinstance(model, Segmenter) else load(model, device=device)


def load_for_chapters(model: AnyPath | Segmenter | None = None, device: str = "cpu") -> Segmenter:
    """Load the named model. With no name, `accurate` reads English and `fast` the rest, with no warning about that."""
    if model is not None:
        return as_segmenter(model, device)
    check_device(device)
    english = bundled("accurate")
    return Segmenter(NeuralScorer(english, english.open_encoder(device)), NeuralScorer(bundled(MULTILINGUAL)))
