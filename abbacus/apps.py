from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate


class AbbacusConfig(AppConfig):
    name = "abbacus"

    def ready(self) -> None:
        from abbacus import backups, long_lists, query_planner
        from corpora.management.database import about_to_upgrade

        about_to_upgrade.connect(backups.before_migration)
        post_migrate.connect(query_planner.write_statistics, sender=apps.get_app_config("corpora"))
        long_lists.register()
