import pytest

from annotator.web.parameters import next_path, whole_number


@pytest.mark.parametrize("path", ["/", "/campaigns/1/?show=all#top"])
def test_next_may_be_a_path_on_this_site(rf, path):
    assert next_path(rf.post("/", {"next": path}), "/default/") == path


@pytest.mark.parametrize(
    "path", ["", "home", "https://a.invalid/", "//a.invalid", "/\\a.invalid", "/\t/a.invalid", "/a\n", "/" + "a" * 3000]
)
def test_any_other_next_gives_the_default(rf, path):
    assert next_path(rf.post("/", {"next": path}), "/default/") == "/default/"


def test_only_digits_that_fit_an_id_are_a_number():
    assert [whole_number(text) for text in ("0", "42")] == [0, 42]
    assert [whole_number(text) for text in ("", "-1", "1.5", "²", "9" * 19)] == [None] * 5
