import pytest

from annotator.models import Annotation, Campaign, Membership
from annotator.work import practice_stanzas
from corpora.verse import InputError, notation

ROUND = "# A remark\nby day\naway\n= aa\n> Both end\n> in -ay.\nthe sea\nthe land\n=--\n"


def test_a_round_is_read_even_without_empty_lines():
    assert practice_stanzas.parse(ROUND) == [
        practice_stanzas.Exercise(("by day", "away"), notation.parse("aa"), "Both end in -ay."),
        practice_stanzas.Exercise(("the sea", "the land"), notation.parse("ab"), ""),
    ]


@pytest.mark.parametrize("language", ["en", "de-AT", "fr", "cs", ""])
def test_the_shipped_rounds_explain_every_stanza_and_have_assonance_only_on_request(language):
    plain, wider = (
        practice_stanzas.parse(practice_stanzas.default_text(language, assonance=flag)) for flag in (False, True)
    )
    assert len(plain) == 6 and all(exercise.explanation for exercise in wider)
    assert [exercise for exercise in wider if not exercise.scheme.assonance_groups] == plain != wider


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("one\ntwo\n= aab", "Line 3: The scheme has 3 letters for 2 lines"),
        ("\n\none\ntwo", "Line 4: Each practice stanza needs one scheme"),
        ("one\ntwo\n= aa\n= ab", "Line 4: Each practice stanza needs one scheme"),
        ("one\n= a", "Line 1: A practice stanza needs two lines"),
    ],
)
def test_a_mistake_is_named_with_its_line(text, message):
    with pytest.raises(InputError, match=message):
        practice_stanzas.parse(text)


def try_round(student, *schemes):
    units = student.todo(again=True)
    pairs = zip(units, schemes, strict=False)
    return [student.post("work_practice", stanza=unit["id"], scheme=scheme).json() for unit, scheme in pairs]


def test_work_begins_only_after_a_try_that_reaches_the_pass_mark(seminar):
    alice, *_ = seminar(practice=ROUND, pass_percent=100)
    assert "-ay" not in str(alice.next())
    right, wrong = try_round(alice, "bb", "aa")
    assert (right["right"], right["explanation"]) == (True, "Both end in -ay.")
    assert (wrong["right"], wrong["scheme"]["letters"]) == (False, ["-", "-"])
    assert alice.stop() == "practice_failed"
    try_round(alice, "aa", "ab")
    assert alice.stop() == "practice_passed"
    assert alice.next()["sheet"]["kind"] == "poem"
    assert not Annotation.objects.exists()
    assert Membership.objects.get(practice_passed=True).practice_tries == 2


def test_the_first_answer_stands_and_survives_an_edit_of_the_round(seminar):
    alice, *_ = seminar(practice=ROUND, pass_percent=100)
    first = alice.todo()[0]
    for scheme in ("ab", "aa"):
        alice.post("work_practice", stanza=first["id"], scheme=scheme)
    Campaign.objects.update(practice=f"near\nhere\n= aa\n\n{ROUND}")
    assert len(try_round(alice, "aa", "ab", "aa")) == 2
    assert "2 of 3" in alice.next()["stop"]["message"]
