"""A whole site in one file, which either database can write and read."""

from abbacus.backups.archive import FORMAT, is_backup, write
from abbacus.backups.automatic import before_migration, daily
from abbacus.backups.restoring import restore

__all__ = ["FORMAT", "before_migration", "daily", "is_backup", "restore", "write"]
