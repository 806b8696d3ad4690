"""An answer costs a fixed, small number of queries, however large the campaign is."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests import factories
from tests.annotator.work.helpers import Student, campaign_of, many_poems


def queries_for(student, unit, **fields):
    with CaptureQueriesContext(connection) as captured:
        reply = student.submit(unit, **fields)
    assert reply["state"] == "submitted"
    return sum("SAVEPOINT" not in query["sql"] for query in captured)


def cost_of_a_poem(corpus, class_size, poems_each):
    """Return the queries for a poem's first answer, and for its last, which also claims and fetches the next poem."""
    users = [factories.person(f"student-{number}-of-{class_size}") for number in range(class_size)]
    campaign = campaign_of(corpus, *users, overlap=1, quota=1000)
    students = [Student(user, campaign) for user in users]
    for student in students * poems_each:
        student.do_poem()
    first, *middle, last = students[0].todo()
    within = queries_for(students[0], first)
    for unit in middle:
        students[0].submit(unit)
    return within, queries_for(students[0], last, next="true")


def test_the_queries_for_an_answer_do_not_grow_with_the_data(db):
    corpus = many_poems(3, stanzas=2)
    small = cost_of_a_poem(corpus, class_size=1, poems_each=0)
    corpus.delete()
    large = cost_of_a_poem(many_poems(20, stanzas=5), class_size=5, poems_each=2)
    assert small == large
    assert large[0] <= 11
    assert large[1] <= 28
