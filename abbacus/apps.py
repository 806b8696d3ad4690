from django.apps import AppConfig


class AbbacusConfig(AppConfig):
    name = "abbacus"

    def ready(self) -> None:
        from abbacus import backups
        from corpora.management.database import about_to_upgrade

        about_to_upgrade.connect(backups.before_migration)
