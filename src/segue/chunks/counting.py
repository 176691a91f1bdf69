"""Turns the user's tokenizer, in whatever form it comes, into a function that counts the tokens of many texts."""

import hashlib
import operator
import os
from collections.abc import Callable, Mapping, Sequence, Sized
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from segue.errors import InputError, missing_extra
from segue.models.downloads import fetch
from segue.models.neural import bundled
from segue.support.files import read_bytes, shorten
from segue.text.characters import without_surrogates
from segue.text.tokenizer import Tokenizer

Counter = Callable[[Sequence[str]], list[int]]
_TIKTOKEN = ("r50k_base", "p50k_base", "p50k_edit", "cl100k_base", "o200k_base", "o200k_harmony")
_KINDS = "a Hugging Face name, a tokenizer.json file or a tiktoken encoding such as cl100k_base"


def counter_for(tokenizer: Any) -> Counter:
    """Make the counting function. Its counts include special tokens, and are never truncated or padded."""
    if tokenizer is None:
        return _minilm()
    if isinstance(tokenizer, str | os.PathLike):
        return _by_name(os.fspath(tokenizer))
    native = getattr(tokenizer, "backend_tokenizer", tokenizer)  # transformers wraps one from tokenizers
    if hasattr(native, "to_str"):
        return _from_definition(native.to_str(), "the tokenizer")
    if type(native).__name__ == "CompiledTokenizer":
        return lambda texts: [
            len(native.encode(without_surrogates(text), padding=None, truncation=None)) for text in texts
        ]
    if hasattr(tokenizer, "encode_ordinary"):  # tiktoken; "<|endoftext|>" in a document is only text
        return lambda texts: [len(tokenizer.encode_ordinary(text)) for text in texts]
    if callable(tokenizer):
        return lambda texts: [_length(tokenizer(text)) for text in texts]
    raise InputError(f"tokenizer={shorten(tokenizer)} cannot count tokens; give a function, {_KINDS}")


def _length(answer: Any) -> int:
    """Read a count from what the user's function returned: a number, a list of tokens, or a batch encoding."""
    if isinstance(answer, Mapping) and "input_ids" in answer:
        answer = answer["input_ids"]
    if isinstance(answer, Sized) and not isinstance(answer, str):
        return len(answer)
    if hasattr(answer, "__index__") and operator.index(answer) >= 0:
        return operator.index(answer)
    raise InputError(f"the tokenizer returned {shorten(answer)}; it must return a count, or a list of tokens")


@cache
def _minilm() -> Counter:
    """Count as all-MiniLM-L6-v2 does: with the bundled model's tokenizer, plus two for [CLS] and [SEP]."""
    tokenizer = bundled().table.tokenizer

    def count(texts: Sequence[str]) -> list[int]:
        if not any(texts):  # the empty prefix is counted for every document
            return [2] * len(texts)
        counts: list[int] = (tokenizer.encode(texts)[1] + 2).tolist()
        return counts

    return count


def tokenizer_fingerprint(tokenizer: str | os.PathLike[str] | None) -> str | None:
    """Identify a named tokenizer by its content, so that a resumed run can tell whether it has changed.

    The result is None for the bundled tokenizer, and a name for tiktoken's encodings, which never change.
    """
    if tokenizer is None:
        return None
    name = os.fspath(tokenizer)
    if encoding := _tiktoken_name(name):
        return f"tiktoken:{encoding}"
    return hashlib.sha256(read_bytes(_tokenizer_file(name))).hexdigest()


def _tiktoken_name(name: str) -> str | None:
    return name.removeprefix("tiktoken:") if name in _TIKTOKEN or name.startswith("tiktoken:") else None


def _tokenizer_file(name: str) -> Path:
    """Find the tokenizer.json for a file, a folder or a Hugging Face repository."""
    if not (os.path.exists(name) or name.endswith(".json") or name.startswith((".", "/", "~"))):
        return _download(name)
    path = Path(os.path.expanduser(name))
    return path / "tokenizer.json" if os.path.isdir(path) else path


def _by_name(name: str) -> Counter:
    if encoding := _tiktoken_name(name):
        return counter_for(tiktoken_encoding(encoding))
    path = _tokenizer_file(name)
    return _from_definition(read_bytes(path).decode("utf-8-sig", "replace"), str(path))


@lru_cache(maxsize=4)
def _from_definition(definition: str, name: str) -> Counter:
    try:
        return Tokenizer(definition).count
    except Exception as error:  # tokenizers raises no narrower type
        raise InputError(f"{name}: is not a tokenizer ({shorten(str(error))}); give {_KINDS}") from None


def tiktoken_encoding(name: str, model: str | None = None) -> Any:
    """Load the tiktoken encoding that has this name or, if a model is named, the one that it uses."""
    try:
        import tiktoken
    except ImportError:
        raise missing_extra(f"The encoding {name}", "tiktoken") from None
    if model is not None:
        try:
            name = tiktoken.encoding_name_for_model(model)
        except KeyError:
            raise InputError(f"tiktoken does not know the model {shorten(model)}; name its encoding instead") from None
    try:
        return tiktoken.get_encoding(name)
    except ValueError:
        raise InputError(f"tiktoken has no encoding {name!r}; use one of {', '.join(_TIKTOKEN)}") from None
    except OSError:
        raise InputError(
            f"tiktoken could not download the encoding {name}; go online once, or set TIKTOKEN_CACHE_DIR to a "
            "folder that holds it"
        ) from None


@cache
def _download(name: str) -> Path:
    try:
        return fetch(name, "tokenizer.json")
    except Exception as error:  # the hub's errors and its HTTP client's share no base class
        raise InputError(f"cannot get the tokenizer {shorten(name)}: {_download_problem(error)}") from None


def _download_problem(error: Exception) -> str:
    """Give the cause of a failed download from Hugging Face, and its remedy."""
    from huggingface_hub import errors

    # The order matters: a gated repository's error is a kind of "repository not found", and the error for being
    # offline is a kind of "entry not found".
    if isinstance(error, errors.GatedRepoError):
        return "its repository is gated; accept its terms on huggingface.co, then run `hf auth login` or set HF_TOKEN"
    if isinstance(error, errors.RepositoryNotFoundError):
        return "huggingface.co has no such repository, or it is private; check the name, or set HF_TOKEN"
    if isinstance(error, errors.HFValidationError):
        return f"it is neither a file nor a repository's name; give {_KINDS}"
    if isinstance(error, errors.EntryNotFoundError) and not isinstance(error, errors.LocalEntryNotFoundError):
        return (
            "its repository has no tokenizer.json; make one with transformers, by "
            "AutoTokenizer.from_pretrained(NAME).save_pretrained(FOLDER), and give that folder"
        )
    return (
        f"it could not be downloaded from huggingface.co ({type(error).__name__}); check the connection, "
        "or give a tokenizer.json file"
    )
