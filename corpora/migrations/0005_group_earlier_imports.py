"""Give the files that were saved together one import mark. Where that is in doubt, a file is an import of its own."""

import uuid
from collections import defaultdict
from datetime import timedelta
from typing import Any

from django.db import migrations

# A second command takes longer than this to start.
_SAME_COMMAND = timedelta(seconds=0.5)


def group_sources(apps: Any, schema_editor: Any) -> None:
    alias = schema_editor.connection.alias
    sources = apps.get_model("corpora", "Source")._base_manager.using(alias)
    jobs = apps.get_model("corpora", "Job").objects.using(alias).filter(kind="import_upload", state="done")
    spans = defaultdict(list)
    for corpus, start, end in jobs.exclude(finished_at=None).values_list("corpus", "created_at", "finished_at"):
        spans[corpus].append((start, end))
    mark, last = None, None
    for pk, corpus, time in list(sources.order_by("corpus", "pk").values_list("pk", "corpus", "created_at")):
        # The uploads that were being saved at that moment. A file from the command has none.
        uploads = [span for span in spans[corpus] if span[0] <= time <= span[1]]
        is_alike = last is not None and last[:2] == (corpus, uploads)
        if not (last and is_alike and (len(uploads) == 1 or abs(time - last[2]) < _SAME_COMMAND)):
            # Not random, so that two restores of one backup give the same rows.
            mark = uuid.UUID(int=pk)
        sources.filter(pk=pk).update(import_mark=mark)
        last = corpus, uploads, time


class Migration(migrations.Migration):
    dependencies = [("corpora", "0004_removals_and_places")]

    operations = [migrations.RunPython(group_sources, migrations.RunPython.noop)]
