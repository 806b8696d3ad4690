"""Stage uploaded files, read them for the preview, take the curator's corrections, and import them."""
