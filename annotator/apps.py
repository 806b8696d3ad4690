from importlib import import_module

from django.apps import AppConfig


class AnnotatorConfig(AppConfig):
    name = "annotator"

    def ready(self) -> None:
        """Register the job handlers and signal receivers in each feature's `jobs` module."""
        for feature in ("metadata", "importing", "review", "library", "campaigns", "releases", "learning", "explore"):
            import_module(f"annotator.{feature}.jobs")
