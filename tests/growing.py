"""Makes a site larger by bulk inserts, and counts the steps that SQLite takes for a statement."""

from contextlib import contextmanager

from django.db import connection

from abbacus import query_planner

_STEPS_A_TICK = 100


def double(times=1):
    """Copy every poem within its corpus, with its stanzas, answers, gold, tasks and all the rest."""
    models, quote = query_planner.tables_of_poems(), connection.ops.quote_name
    with connection.cursor() as cursor:
        for _ in range(times):
            shift = max(model._base_manager.order_by("pk").values_list("pk", flat=True).last() or 0 for model in models)
            for model in models:
                fields, table = model._meta.local_fields, model._meta.db_table
                columns = ", ".join(quote(field.column) for field in fields)
                values = ", ".join(
                    quote(field.column) + (f" + {shift}" if field.primary_key or field.related_model in models else "")
                    for field in fields
                )
                cursor.execute(f"INSERT INTO {table} ({columns}) SELECT {values} FROM {table}")


@contextmanager
def recording():
    """Yield the parameters of each query that is run inside, by its SQL."""
    queries = {}

    def record(execute, sql, params, many, context):
        if sql.lstrip().startswith("SELECT"):
            queries.setdefault(sql, params)
        return execute(sql, params, many, context)

    with connection.execute_wrapper(record):
        yield queries


def steps(sql, params):
    """Run the query to its end, and return SQLite's steps, rounded up to hundreds."""
    ticks = [None]
    connection.connection.set_progress_handler(lambda: ticks.append(None), _STEPS_A_TICK)
    try:
        with connection.cursor() as cursor:
            cursor.execute(sql, params)
            cursor.fetchall()
    finally:
        connection.connection.set_progress_handler(None, 0)
    return len(ticks) * _STEPS_A_TICK
