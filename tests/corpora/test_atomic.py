import pytest

from corpora import atomic


def test_a_failed_write_keeps_the_old_file_and_leaves_no_draft(tmp_path):
    (tmp_path / "model").write_text("old")
    with pytest.raises(InterruptedError), atomic.replacing(tmp_path / "model") as draft:
        draft.write_text("half")
        raise InterruptedError
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"model": "old"}


def test_a_private_file_is_private_from_the_start(tmp_path):
    with atomic.replacing(tmp_path / "key", private=True) as draft:
        assert draft.stat().st_mode & 0o777 == 0o600
        draft.write_text("secret")
    assert ((tmp_path / "key").read_text(), (tmp_path / "key").stat().st_mode & 0o777) == ("secret", 0o600)
