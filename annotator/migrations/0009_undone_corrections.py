from django.db import migrations, models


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
    ]
