from django.db import migrations, models

import corpora.fields


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0012_unread_gold"),
    ]

    operations = [
        migrations.AddField(
            model_name="decision",
            name="token",
            field=models.CharField(
                blank=True, db_index=True, help_text="From the browser, to know a repeat", max_length=64
            ),
        ),
        migrations.AddField(
            model_name="step",
            name="shown_model",
            field=models.CharField(blank=True, help_text="Empty unless those were a model's", max_length=64),
        ),
        migrations.AddField(
            model_name="step",
            name="shown_scheme",
            field=corpora.fields.SchemeField(
                help_text="Annotating without a campaign: the grey letters, if any", null=True
            ),
        ),
        migrations.AlterField(
            model_name="decision",
            name="kind",
            field=models.CharField(
                choices=[
                    ("confirm", "Confirmed a scheme"),
                    ("apply", "Applied a fix to other occurrences"),
                    ("accept", "Accepted unflagged source labels"),
                    ("withdraw", "Withdrew gold"),
                    ("adopt", "Made a noise sample's readings gold"),
                    ("read", "Annotated without a campaign"),
                ],
                max_length=10,
            ),
        ),
    ]
