"""Open the parts of an e-book or an OpenDocument file, each of which is a ZIP file of XML."""

import io
import zipfile
import zlib

from lxml import etree

from corpora.formats.archives import check_office
from corpora.formats.base import ReadError, SourceFile

_DAMAGE = (OSError, EOFError, zlib.error, zipfile.BadZipFile, NotImplementedError, ValueError, RuntimeError)


class Package:
    """`kind` is what errors call the file, such as "an EPUB book"."""

    def __init__(self, file: SourceFile, kind: str) -> None:
        self.error = ReadError(file.name, f"This is not {kind}, or it is damaged or protected.")
        try:
            self.archive = zipfile.ZipFile(io.BytesIO(file.data))
        except _DAMAGE as error:
            raise self.error from error
        check_office(file)
        self.names = set(self.archive.namelist())

    def data(self, name: str) -> bytes:
        try:
            with self.archive.open(name) as stream:
                # No more is unpacked than the size that the archive declares, which has been checked.
                return stream.read(self.archive.getinfo(name).file_size)
        except (KeyError, *_DAMAGE) as error:
            raise self.error from error

    def xml(self, name: str) -> etree._Element:
        try:
            return etree.fromstring(self.data(name), etree.XMLParser(resolve_entities=False, remove_comments=True))
        except etree.XMLSyntaxError as error:
            raise self.error from error
