from importlib import import_module

from django.apps import AppConfig

_WITH_JOBS = (
    "counts",
    "sounds",
    "metadata",
    "importing",
    "review",
    "library",
    "campaigns",
    "solo",
    "accepting",
    "releases",
    "learning",
    "explore",
    "sheets",
)


class AnnotatorConfig(AppConfig):
    name = "annotator"

    def ready(self) -> None:
        """Register the job handlers and signal receivers in each feature's `jobs` module."""
        for feature in _WITH_JOBS:
            import_module(f"annotator.{feature}.jobs")
