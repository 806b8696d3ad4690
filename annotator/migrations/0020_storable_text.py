"""Put U+FFFD for each NUL and each half of a surrogate pair. SQLite took them, but PostgreSQL and pages do not."""

import json
import re
from typing import Any

from django.db import migrations, models

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def _mended(text: str) -> str:
    return _UNSTORABLE.sub("\ufffd", text)


def _mended_value(value: Any) -> Any:
    if isinstance(value, list):
        return [_mended_value(item) for item in value]
    if isinstance(value, dict):
        return {_mended(key): _mended_value(item) for key, item in value.items()}
    return _mended(value) if isinstance(value, str) else value


def _mended_json(text: str) -> str:
    return json.dumps(_mended_value(json.loads(text)))


def mend_texts(apps: Any, schema_editor: Any) -> None:
    connection = schema_editor.connection
    if connection.vendor != "sqlite":
        return
    for app in ("annotator", "scoring", "corpora"):
        for model in apps.get_app_config(app).get_models():
            for field in model._meta.local_concrete_fields:
                _mend_column(connection, model._meta.db_table, field)


def _mend_column(connection: Any, table: str, field: Any) -> None:
    column = connection.ops.quote_name(field.column)
    if isinstance(field, models.JSONField):
        # Whole pairs are found too, and stay as they are.
        suspect, mend = f"instr({column}, '\\ud') OR instr({column}, '\\u0000')", _mended_json
    elif isinstance(field, models.CharField | models.TextField):
        suspect, mend = f"instr(CAST({column} AS BLOB), x'00')", _mended
    else:
        return
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT rowid, {column} FROM {table} WHERE {suspect}")
        changes = [(mend(text), row) for row, text in cursor.fetchall()]
        # A text that would become another row's unique one stays, so that the site still starts.
        cursor.executemany(f"UPDATE OR IGNORE {table} SET {column} = %s WHERE rowid = %s", changes)


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0019_sounds"),
        ("corpora", "0005_group_earlier_imports"),
        ("scoring", "0002_poem_schemes"),
    ]

    operations = [migrations.RunPython(mend_texts, migrations.RunPython.noop)]
