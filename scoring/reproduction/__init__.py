"""Reproduce Haider and Kuhn (2018) on a folder of corpora, and write a report. No Django."""
