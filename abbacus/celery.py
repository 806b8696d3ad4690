"""The Celery app: over Redis where there is one, else over files in the data folder."""

import os
from typing import Any

from celery import Celery
from django.conf import settings
from django.db import close_old_connections

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "abbacus.settings")


def _broker() -> dict[str, Any]:
    if settings.REDIS_URL:
        # A page that enqueues a job must not hang while Redis is down.
        options = {"socket_connect_timeout": 1, "socket_timeout": 5, "max_retries": 0}
        return {"broker_url": settings.REDIS_URL, "broker_transport_options": options}
    files = {"folder": str(settings.ABBACUS_HOME / "broker" / "messages"), "polling_interval": 0.25}
    return {"broker_transport": "abbacus.file_broker:Transport", "broker_transport_options": files}


app = Celery("abbacus")
app.conf.update(
    _broker(),
    task_default_queue="default",
    task_ignore_result=True,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)


@app.task(name="abbacus.run_job")
def run_job(job_id: int) -> None:
    from corpora import jobs  # models can be imported only once Django is set up

    close_old_connections()  # the database may have restarted since the last job
    jobs.execute(job_id)
