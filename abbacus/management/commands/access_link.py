from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from annotator.accounts import credentials
from annotator.models import User
from corpora.management.database import DatabaseCommand
from corpora.verse import InputError


class Command(DatabaseCommand):
    help = "Print a one-time link that sets a new password, for a curator who has lost theirs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        people = User.objects.filter(kind=User.Kind.PERSON, is_active=True)
        if not (user := people.filter(username__iexact=username).first()):
            curators = ", ".join(people.filter(is_curator=True).values_list("username", flat=True)) or "none yet"
            raise InputError(f"Nobody has the username “{username}”; the curators are: {curators}.")
        self.stdout.write((settings.ABBACUS_URL or "http://127.0.0.1:8000") + credentials.issue_link(user=user))
