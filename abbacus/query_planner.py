"""Tell SQLite's query planner what a large site looks like.

Without statistics it believes that any index finds ten rows, even one on the corpus or the campaign. So it reads a
whole corpus again for each batch of poems. These figures are fixed, unlike those of ANALYZE, which go stale during
a large import. A query therefore has the same plan on every site, and in the tests.
"""

from typing import Any

from django.apps import apps
from django.db import connections, models, transaction

# Only the proportions matter: a batch of poems beats a corpus, and a corpus beats the whole table.
_ROWS = 1_000_000_000
_ROWS_OF_A_BROAD_VALUE = 20_000
_ROWS_OF_A_NARROW_VALUE = 3
_FEW_ROWS = 1000
# Of these a site has few, each with many rows that point to it.
_FEW = {
    "acceptance",
    "answersheet",
    "blindtenth",
    "campaign",
    "corpus",
    "counting",
    "field",
    "fold",
    "noisesample",
    "removal",
    "source",
    "user",
}


def tables_of_poems() -> set[type[models.Model]]:
    """Return the models that have rows for each poem, such as its stanzas and their answers."""
    found = {apps.get_model("corpora.Poem"), apps.get_model("annotator.Decision")}
    while more := {
        model
        for model in set(apps.get_models()) - found
        if any(field.related_model in found and not field.null for field in model._meta.fields)
    }:
        found |= more
    return found


def write_statistics(using: str, **signal: Any) -> None:
    """Describe each index of the large tables. Call it after migrating, which may have made new ones."""
    if connections[using].vendor != "sqlite":
        return
    with transaction.atomic(using), connections[using].cursor() as cursor:
        cursor.execute("ANALYZE sqlite_schema")  # makes the table of statistics
        cursor.execute("DELETE FROM sqlite_stat1")
        for model in tables_of_poems():
            table = model._meta.db_table
            broad = {field.column for field in model._meta.fields if _is_broad(field)}
            indexes = cursor.execute('SELECT name, "unique", partial FROM pragma_index_list(%s)', [table]).fetchall()
            for index, is_unique, is_partial in indexes:
                columns = cursor.execute("SELECT name FROM pragma_index_info(%s) ORDER BY seqno", [index]).fetchall()
                figures = _figures([name in broad for (name,) in columns], is_unique=is_unique, is_partial=is_partial)
                cursor.execute("INSERT INTO sqlite_stat1 VALUES (%s, %s, %s)", [table, index, figures])
        for model in apps.get_models():
            if model._meta.model_name in _FEW:
                cursor.execute("INSERT INTO sqlite_stat1 VALUES (%s, NULL, %s)", [model._meta.db_table, str(_FEW_ROWS)])
        cursor.execute("ANALYZE sqlite_schema")  # reads it anew


def _is_broad(field: "models.Field[Any, Any]") -> bool:
    if field.related_model:
        # Nearly all poems share the null in `duplicate_of`.
        return field.related_model._meta.model_name in _FEW or field.name == "duplicate_of"
    return isinstance(field, models.BooleanField) or field.name in ("measure", "text", "begun_at")


def _figures(is_broad: list[bool], *, is_unique: bool, is_partial: bool) -> str:
    """Return the index's rows, then how many share its first column, its first two, and so on."""
    rows = [_ROWS // 2 if is_partial else _ROWS]
    for broad in is_broad:
        rows.append(max(1, min(rows[-1] // 2, _ROWS_OF_A_BROAD_VALUE if broad else _ROWS_OF_A_NARROW_VALUE)))
    if is_unique:
        rows[-1] = 1
    return " ".join([*map(str, rows), "noskipscan"])
