"""Open the parts of an e-book or an OpenDocument file, each of which is a ZIP file of XML."""

import io
import zipfile

from lxml import etree

from corpora.formats import sizes
from corpora.formats.archives import DAMAGE
from corpora.formats.base import ReadError, SourceFile


class Package:
    """`kind` is what errors call the file, such as "an EPUB book"."""

    def __init__(self, file: SourceFile, kind: str) -> None:
        self.error = ReadError(file.name, f"This is not {kind}, or it is damaged or protected.")
        try:
            self.archive = zipfile.ZipFile(io.BytesIO(file.data))
        except DAMAGE as error:
            raise self.error from error
        sizes.check_document(file)
        self.names = set(self.archive.namelist())

    def data(self, name: str) -> bytes:
        try:
            with self.archive.open(name) as stream:
                # No more is unpacked than the size that the archive declares, which has been checked.
                return stream.read(self.archive.getinfo(name).file_size)
        except (KeyError, *DAMAGE) as error:
            raise self.error from error

    def xml(self, name: str) -> etree._Element:
        try:
            return etree.fromstring(self.data(name), etree.XMLParser(resolve_entities=False, remove_comments=True))
        except etree.XMLSyntaxError as error:
            raise self.error from error
