from typing import Any

from django.db import migrations, models


def read_waiting_files_again(apps: Any, schema_editor: Any) -> None:
    """The preview cannot show what an earlier release staged."""
    files = apps.get_model("annotator", "UploadFile").objects.using(schema_editor.connection.alias)
    files.exclude(sha256="").update(is_read=False)


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0008_campaign_filter_and_sample_sources"),
    ]

    operations = [
        migrations.AddField(
            model_name="uploadfile",
            name="undone",
            field=models.JSONField(default=list, help_text="Corrections that can be redone, the next one last"),
        ),
        migrations.RunPython(read_waiting_files_again, migrations.RunPython.noop),
    ]
