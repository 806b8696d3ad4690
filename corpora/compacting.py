"""Rewrite a SQLite database after something was erased from it.

Deleted text stays in the file's free pages and its log until they are used again, and backups copy those pages.
PostgreSQL clears up by itself, and its backups copy only rows.
"""

from django.db import connection

from corpora import jobs

JOB = "compact"


def request() -> None:
    """Have a worker do it, once the present transaction has ended."""
    if connection.vendor == "sqlite":
        jobs.enqueue(JOB)


def compact() -> None:
    if connection.vendor == "sqlite":  # a backup may have brought the job to another database
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
