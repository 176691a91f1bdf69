"""The options that users set for chunks, and their checked form."""

from dataclasses import dataclass
from typing import Any, TypedDict

import numpy as np

from segue.chunks.counting import Counter, counter_for
from segue.cutting.limits import whole_number
from segue.errors import LimitError, OptionName

DEFAULT_TOKENS = 256


class ChunkKeywords(TypedDict, total=False):
    """The keywords of `Segmentation.chunks` and of the framework classes."""

    max_tokens: int | None
    max_chars: int | None
    min_tokens: int | None
    overlap: int | None
    tokenizer: Any
    prefix_headings: bool


@dataclass(frozen=True)
class ChunkLimits:
    """The options for chunks after they have been checked, with the tokenizer loaded."""

    count: Counter
    tokens: float  # the cap on tokens, or infinity
    characters: float  # the cap on characters, or infinity
    least: int  # `min_tokens`, or 0
    overlap: int  # in tokens, or in characters when only they are capped
    prefix: bool  # whether `embed_text` starts with the headings above its chunk
    special: int  # what the tokenizer counts for an empty text
    options: ChunkKeywords

    @property
    def additive(self) -> bool:
        """Whether two texts with white space between them are known to count as the sum of their tokens."""
        return self.options.get("tokenizer") is None

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only the options, since a loaded tokenizer cannot always be pickled."""
        return ChunkLimits.of, (self.options,)

    @staticmethod
    def of(options: ChunkKeywords) -> "ChunkLimits":
        """Check the options and load the tokenizer."""
        if unknown := options.keys() - ChunkKeywords.__annotations__:
            raise LimitError(f"there is no option {min(unknown)!r}; use {', '.join(ChunkKeywords.__annotations__)}")

        def number(name: str, least: int) -> int:
            return 0 if options.get(name) is None else whole_number(options.get(name), name, least)

        characters = number("max_chars", 1) or np.inf
        tokens = number("max_tokens", 1) or (DEFAULT_TOKENS if characters == np.inf else np.inf)
        least, overlap = number("min_tokens", 0), number("overlap", 0)
        name, cap = ("max_chars", characters) if tokens == np.inf else ("max_tokens", tokens)
        if least > tokens:
            raise LimitError(
                OptionName("min_tokens", least),
                " and ",
                OptionName("max_tokens", tokens),
                " conflict; make the minimum smaller than the maximum",
            )
        count = counter_for(options.get("tokenizer"))
        special = count([""])[0]
        if special >= tokens:
            raise LimitError(
                OptionName("max_tokens", tokens), f" is used up by the tokenizer's {special} special tokens; raise it"
            )
        room = cap - special if name == "max_tokens" else cap
        if overlap >= room:
            raise LimitError(
                OptionName("overlap", overlap),
                " and ",
                OptionName(name, cap),
                " leave no room for new text; lower the overlap",
            )
        return ChunkLimits(
            count, tokens, characters, least, overlap, bool(options.get("prefix_headings")), special, options
        )
