"""Exports the current gold, and makes numbered releases. docs/releases.md has the formats."""
