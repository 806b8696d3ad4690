"""Edit stored poems. Each change names the version of the poem that the curator saw, and fails on any other."""
