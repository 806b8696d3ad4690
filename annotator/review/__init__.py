"""Review: flags doubtful units, makes automatic gold, and lets curators decide and estimate the noise."""
