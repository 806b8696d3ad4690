import io

import pytest
from django.core.management import call_command


@pytest.fixture
def run(tmp_path):
    """Run a command on one file with this text; return its output and its warnings."""

    def run(command, text, *options, name="poems.jsonl"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        out, err = io.StringIO(), io.StringIO()
        call_command(command, str(tmp_path / name), *map(str, options), stdout=out, stderr=err)
        return out.getvalue(), err.getvalue()

    return run
