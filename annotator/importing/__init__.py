"""Load files into a corpus, with their labels."""

from annotator.importing.batch import Item, import_files
from annotator.importing.labels import SOURCE_NAME, annotator_named
from annotator.importing.report import FileReport

__all__ = ["SOURCE_NAME", "FileReport", "Item", "annotator_named", "import_files"]
