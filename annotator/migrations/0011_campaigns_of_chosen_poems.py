from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0010_upload_again"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="chosen_poems",
            field=models.JSONField(blank=True, default=list, help_text="Ids of the only poems that it has, if any"),
        ),
        migrations.AddField(
            model_name="campaign",
            name="measures",
            field=models.CharField(
                blank=True, default="", help_text="The language that it tests a model in", max_length=35
            ),
        ),
    ]
