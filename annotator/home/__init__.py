"""The first page, the demo corpus and the list of jobs."""
