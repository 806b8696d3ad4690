"""Find the poems in a book: a text, a web page or a word processor's file, where nothing need say what is verse.

A reader lists the file's blocks with their looks (`blocks`), `assign_roles` says what each block is, and `poems` builds
the poems from the blocks and their roles alone.
"""

from corpora.formats.base import Document, ReadOptions
from corpora.formats.book import (
    credits,
    gutenberg,
    kinds,
    labels,
    matter,
    notes,
    numbering,
    poems,
    poets,
    regroup,
    titles,
)
from corpora.formats.book.blocks import Book, Role


def read_book(document: Document, book: Book, options: ReadOptions) -> Document:
    """Give the document the poems of this book."""
    assign_roles(book)
    return poems.build(document, book, options)


def assign_roles(book: Book) -> None:
    """Give every block a role, and mark the blocks at which poems start. Each step narrows down the one before."""
    gutenberg.mark_frame(book)
    book.blocks = regroup.regroup(book.blocks)
    kinds.sort(book.blocks)

    # What is not part of any poem.
    text = [block for block in book.blocks if block.role not in (Role.FRAME, Role.ORNAMENT)]
    notes.mark_notes(text)
    matter.mark_contents(text)
    matter.mark_back_matter(text)
    matter.mark_imprints(text)
    notes.mark_epigraphs(text)
    matter.mark_essays(text)
    matter.mark_prose_document(text)
    matter.mark_outskirts(text)

    # The short lines that are left.
    book.blocks = numbering.set_apart(book.blocks)
    book.blocks = credits.set_apart(book.blocks)
    labels.mark_speakers(book.blocks)
    titles.follow_markup(book.blocks)
    credits.mark_signatures(book)
    labels.mark_lone_lines(book.blocks)
    poets.mark(book)
    numbering.mark(book.blocks)
    titles.mark(book.blocks)
    credits.mark_reach(book.blocks)
