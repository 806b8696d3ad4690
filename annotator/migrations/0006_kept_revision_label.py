"""Reword the label of an answer that stands, so that it also fits a skip."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0005_check_decided_poems"),
    ]

    operations = [
        migrations.AlterField(
            model_name="revision",
            name="reason",
            field=models.CharField(
                choices=[
                    ("answer", "Answered"),
                    ("import", "Imported"),
                    ("curator", "Changed by a curator"),
                    ("text", "The text changed"),
                    ("kept", "The earlier answer stands"),
                ],
                max_length=10,
            ),
        ),
    ]
