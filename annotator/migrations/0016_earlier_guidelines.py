"""Keep the wordings of a campaign's guidelines that were replaced."""

from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


def mark_edits_as_not_recorded(apps: Any, schema_editor: Any) -> None:
    """Only the last wording was stored, so nobody knows what the annotators have seen up to the last answer."""
    alias = schema_editor.connection.alias
    earlier = apps.get_model("annotator", "EarlierGuidelines")
    revisions = apps.get_model("annotator", "Revision").objects.using(alias).exclude(annotation__campaign=None)
    # Not the time of the upgrade, so that a backup gives the same rows whenever it is restored.
    ends = (
        revisions.values_list("annotation__campaign").annotate(models.Max("saved_at")).order_by("annotation__campaign")
    )
    earlier.objects.using(alias).bulk_create(
        [earlier(campaign_id=pk, text=None, replaced_at=last) for pk, last in ends]
    )


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0015_accepting"),
    ]

    operations = [
        migrations.CreateModel(
            name="EarlierGuidelines",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField(help_text="Null for the time in which edits were not recorded", null=True)),
                ("replaced_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="earlier_guidelines",
                        to="annotator.campaign",
                    ),
                ),
            ],
        ),
        migrations.RunPython(mark_edits_as_not_recorded, migrations.RunPython.noop),
    ]
