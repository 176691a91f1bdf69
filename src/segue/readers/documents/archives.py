"""Reads the parts of a ZIP archive, such as a Word file or an EPUB, within a limit on their unpacked size."""

import io
import zipfile
import zlib
from contextlib import suppress
from xml.etree import ElementTree
from xml.parsers import expat

from segue.errors import InputError
from segue.readers.inputs import Input

MAX_UNPACKED_BYTES = 64 * 2**20  # of the parts that are read; pictures and fonts are never unpacked
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)


class _RootReachedError(Exception):
    """Stops an XML parser at the first element, after which no entity can be declared."""


class Archive:
    """An open archive. `kind` is what messages call it, as in "a Word document"."""

    def __init__(self, source: Input, kind: str) -> None:
        self._name, self._kind, self._unpacked = source.name, kind, 0
        data = source.data
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _DAMAGE:
            raise self.damaged("it is not a whole ZIP archive") from None
        self.names = dict.fromkeys(self._zip.namelist()).keys()

    def damaged(self, reason: str) -> InputError:
        """Make the error for an archive that cannot be read."""
        return InputError(f"{self._name}: cannot be read as {self._kind} ({reason}); save or download it again")

    def read(self, part: str) -> bytes:
        """Unpack one part. Its size counts towards the limit before it is unpacked."""
        if part not in self.names:
            raise self.damaged(f"it has no part {part!r}")
        entry = self._zip.getinfo(part)
        self._unpacked += entry.file_size
        if self._unpacked > MAX_UNPACKED_BYTES:
            raise InputError(
                f"{self._name}: its text unpacks to over the limit of {MAX_UNPACKED_BYTES >> 20} MB; split the document"
            )
        if entry.flag_bits & 1:
            raise InputError(f"{self._name}: is encrypted; save a copy without the password")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # only these unpack within a bound
            raise self.damaged(f"its part {part!r} is not compressed as the format requires")
        try:
            with self._zip.open(entry) as file:
                return file.read(entry.file_size)
        except _DAMAGE:
            raise self.damaged(f"its part {part!r} is damaged") from None

    def read_xml(self, part: str) -> bytes:
        """Unpack a part that is XML, and refuse it if it declares an entity."""

        def refuse(*_: object) -> None:
            raise InputError(f"{self._name}: declares an XML entity, which is never expanded; save it again")

        def stop(*_: object) -> None:
            raise _RootReachedError

        data = self.read(part)
        parser = expat.ParserCreate()
        parser.EntityDeclHandler, parser.StartElementHandler = refuse, stop
        with suppress(_RootReachedError, expat.ExpatError, LookupError):  # whatever reads the part reports its faults
            parser.Parse(data, True)
        return data

    def parse(self, data: bytes) -> ElementTree.Element:
        """Parse what `read_xml` gave."""
        try:
            return ElementTree.fromstring(data)
        except (ElementTree.ParseError, LookupError, ValueError) as error:
            raise self.damaged(f"its XML is not valid: {error}") from None
