"""The preview of one file, in which its structure and its poems' details are corrected."""
