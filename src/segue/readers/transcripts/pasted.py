"""The old home of `is_chapter_list`."""

from segue.readers.transcripts.turn_evidence import is_chapter_list

__all__ = ["is_chapter_list"]
