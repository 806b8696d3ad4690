"""Gold on its way out: exports of the current gold, and numbered releases. docs/releases.md has the formats."""
