"""A class at work, through the same functions as the workbench."""

import csv
import io
import uuid

import openpyxl
from bs4 import BeautifulSoup

from annotator import campaigns
from annotator.models import Membership
from annotator.work import answers, assignments, payloads, sent_units
from annotator.work.member_status import Stop
from corpora.models import Unit
from corpora.verse import notation
from tests import factories


def numbered_poems(count, *, start=0, schemes=()):
    """Poems of two stanzas, abab and aabb, that differ in a word: digits make no difference to a fingerprint."""
    return [
        factories.poem(
            [
                f"Harbour {''.join('abcdefghij'[int(d)] for d in str(number))} empties with the tide,",
                *factories.TIDE[1:],
            ],
            factories.NIGHT,
            id=f"p{number}",
            title=f"Poem {number}",
            schemes=schemes,
        )
        for number in range(start, start + count)
    ]


def class_of(corpus, *students, **rules):
    campaign = campaigns.create(corpus, **{"name": "Seminar", **rules})
    Membership.objects.bulk_create([Membership(campaign=campaign, user=student) for student in students])
    return campaign


def member(campaign, user):
    return Membership.objects.get(campaign=campaign, user=user)


def right(unit):
    return ("abab", "aabb")[unit.position]


def work(campaign, user, letters=right, *, poems=1000, **said):
    """Answer what the queue hands out, and return those units. `letters(unit)` gives None to skip."""
    done, who = [], member(campaign, user)
    for _ in range(poems):
        if isinstance(assignment := assignments.next_assignment(who), Stop):
            break
        done += answer_sheet(who, payloads.assignment_json(who, assignment), letters, **said)
    return done


def answer_sheet(who, sheet, letters=right, **said):
    done = []
    for item in sheet["units"]:
        if item["todo"]:
            done.append(unit := Unit.objects.get(pk=item["id"]))
            typed = letters(unit)
            given = answers.Submission(
                sent=sent_units.read(item["ticket"]),
                token=uuid.uuid4().hex,
                scheme=notation.parse(typed) if typed else None,
                base=item["answer"]["number"] if item["answer"] else 0,
                **said,
            )
            answers.submit(who, given)
    return done


def csv_rows(response):
    content = response.getvalue()
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def sheet_rows(response):
    header, *rows = openpyxl.load_workbook(io.BytesIO(response.getvalue())).active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def words(response):
    """The page's text without its markup."""
    return " ".join(BeautifulSoup(response.text, "lxml").get_text().split())
