"""Looking at a corpus: its figures, its list of poems, and one poem with all that is known of it."""
