"""Put the poems that curators have decided on up for checking, since stored flags go by the rules of their release."""

from typing import Any

from django.db import migrations


def mark_decided_units(apps: Any, schema_editor: Any) -> None:
    alias = schema_editor.connection.alias
    steps = apps.get_model("annotator", "Step").objects.using(alias).filter(basis="curator", undone=False)
    unchecked = apps.get_model("annotator", "Unchecked")
    rows = [unchecked(unit_id=pk) for pk in set(steps.values_list("unit", flat=True))]
    unchecked.objects.using(alias).bulk_create(rows, batch_size=2000)


class Migration(migrations.Migration):
    dependencies = [("annotator", "0004_practice_tries")]

    operations = [migrations.RunPython(mark_decided_units, migrations.RunPython.noop)]
