"""Count a member's tries at the practice round, and keep a campaign's own stanzas while its round is off."""

from typing import Any

from django.db import migrations, models


def mark_tries_as_not_recorded(apps: Any, schema_editor: Any) -> None:
    """Only the last try was stored, so nobody knows how many those who have begun had needed."""
    members = apps.get_model("annotator", "Membership").objects.using(schema_editor.connection.alias)
    begun = models.Q(practice_passed=True) | models.Q(practice_answers__0__isnull=False)
    members.filter(begun).update(practice_tries=None)


class Migration(migrations.Migration):
    dependencies = [("annotator", "0003_sent_forms")]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="unused_practice",
            field=models.TextField(blank=True, help_text="The curator's own stanzas while the round is off"),
        ),
        migrations.AddField(
            model_name="membership",
            name="practice_tries",
            field=models.PositiveIntegerField(default=0, help_text="Tries begun; null if not recorded", null=True),
        ),
        migrations.RunPython(mark_tries_as_not_recorded, migrations.RunPython.noop),
    ]
