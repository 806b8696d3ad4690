import io
import json
import re

import pytest
from django.core.management import CommandError, call_command
from lxml import etree


def reproduce(*arguments):
    call_command("reproduce", *map(str, arguments), "--tiny", stdout=(out := io.StringIO()))
    return out.getvalue()


def test_a_tiny_run_writes_the_whole_report_and_a_second_trains_nothing(folder, tmp_path):
    assert reproduce(folder, "--out", tmp_path).strip() == str(tmp_path / "report.md")
    report, figures = (tmp_path / "report.md").read_text(), json.loads((tmp_path / "figures.json").read_text())
    assert "its figures mean nothing" in report
    assert re.findall(r"^## Table (\d)", report, re.MULTILINE) == ["1", "2", "3", "4"]
    assert "| **DTR, here** | 18 | 54 | 216 | 648 | 108 | 6 | 3 | 3 |" in report
    assert "We count 108 rhyme pairs in DTR, where the paper's text has 16,440" in report
    assert "When 16% of the pairs labelled as rhymes are false" in report
    assert {"token23", "type23", "type11", "clean11", "4indep", "4indeph", "type14"} <= figures["results"].keys()
    plots = re.findall(r"!\[.*\]\((.*)\)", report)
    assert [etree.QName(etree.parse(tmp_path / name).getroot()).localname for name in plots] == ["svg"] * 4

    written = {path: path.stat().st_mtime_ns for path in (tmp_path / "checkpoints").glob("*.pt")}
    heading, _, row = reproduce(folder, "--out", tmp_path, "--preset", "type11").splitlines()
    assert heading in report
    assert row in report
    assert written == {path: path.stat().st_mtime_ns for path in (tmp_path / "checkpoints").glob("*.pt")}


def test_a_report_of_the_users_own_is_not_overwritten(folder, tmp_path):
    (tmp_path / "report.md").write_text("# My thesis")
    with pytest.raises(CommandError, match="was not written by this command"):
        reproduce(folder, "--out", tmp_path)
    assert (tmp_path / "report.md").read_text() == "# My thesis"
