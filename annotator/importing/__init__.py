"""Load files into a corpus, with their labels."""

from annotator.importing.batch import import_files
from annotator.importing.items import Again, Item
from annotator.importing.labels import SOURCE_NAME, annotator_named
from annotator.importing.report import FileReport

__all__ = ["SOURCE_NAME", "Again", "FileReport", "Item", "annotator_named", "import_files"]
