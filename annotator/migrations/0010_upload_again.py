from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0009_undone_corrections"),
    ]

    operations = [
        migrations.AddField(
            model_name="upload",
            name="again",
            field=models.CharField(blank=True, default="", help_text="An `importing.Again`, once chosen", max_length=9),
        ),
    ]
