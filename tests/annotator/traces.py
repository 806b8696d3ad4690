"""Look for what should be gone, in every table and every file, whichever feature keeps it."""

from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.db import connection


def tables_with(*words):
    """Name the models of which a row holds one of the words, in any case."""
    dumps = {model: str(list(model._base_manager.values())).lower() for model in apps.get_models()}
    return {model.__name__ for model, dump in dumps.items() if any(word.lower() in dump for word in words)}


def row_counts():
    return {model.__name__: count for model in apps.get_models() if (count := model._base_manager.count())}


def data_files():
    return {path for path in settings.ABBACUS_HOME.rglob("*") if path.is_file()}


def is_in_database_file(word):
    """Free pages and the log count too. PostgreSQL has no such file."""
    database = Path(connection.settings_dict["NAME"])
    files = database.parent.glob(f"{database.name}*") if connection.vendor == "sqlite" else []
    return any(word.encode() in file.read_bytes() for file in files)
