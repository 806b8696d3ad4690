"""Set the readers' size limits. Each is well above anything in the public corpora."""

MB = 1_000_000

FILE_BYTES = 200 * MB
# Formats that are parsed whole take many times their size in memory; JSONL is read a poem at a time.
PARSED_BYTES = 50 * MB
UNPACKED_BYTES = 500 * MB
ARCHIVE_FILES = 100_000
ARCHIVE_DEPTH = 3
MARKUP_DEPTH = 200
# Ordinary TEI, text and JSON reach the limit on bytes before these.
XML_ELEMENTS = 2_000_000
TEXT_LINES = 2_000_000
JSON_ELEMENTS = 2_000_000
JSON_VALUES = 10_000_000
WORKBOOK_ELEMENTS = 10_000_000
# A paragraph or an element of HTML becomes several Python objects, where one of TEI stays in lxml's tree.
BOOK_ELEMENTS = 500_000
LINE_CHARACTERS = 5_000
STANZA_LINES = 5_000
TABLE_COLUMNS = 1_000
TABLE_CELLS = 30_000_000
TABLE_ROWS = 1_100_000
