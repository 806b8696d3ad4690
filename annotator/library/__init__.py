"""The library: corpus and poem pages, search, editing of poems, and samples."""
