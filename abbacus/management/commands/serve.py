import signal
import sys
import threading
import webbrowser
from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from abbacus import backups, network, processes, webserver
from annotator.accounts import credentials
from annotator.trying import model_process
from corpora.management.database import DatabaseCommand


class Command(DatabaseCommand):
    help = "Run the site with its workers, until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 opens the site to your network")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--no-browser", action="store_true", help="do not open the site in a browser")
        parser.add_argument("--no-workers", action="store_true", help="the workers and the sweep run elsewhere")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        listener = network.listen(host, port)
        self._serving = processes.mark_serving()
        url = self._announce(host, listener.getsockname()[1])
        workers = None if options["no_workers"] else processes.Workers()
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, signal.default_int_handler)
        if sys.platform == "win32":
            signal.signal(signal.SIGBREAK, signal.default_int_handler)
        if workers:
            workers.start()
            threading.Thread(target=processes.sweep_forever, daemon=True).start()
        processes.in_background(backups.daily, 600)
        if settings.ABBACUS_PRELOAD:
            processes.in_background(model_process.keep_ready, 5)
        if not options["no_browser"]:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        try:
            webserver.run(listener)
        finally:
            model_process.stop()
            if workers:
                workers.stop()
        self.warn("Abbacus has stopped.")

    def _announce(self, host: str, port: int) -> str:
        """Allow the site's names, say where it is, and return the link to open."""
        names = network.names(host)
        settings.ALLOWED_HOSTS += names
        url = settings.ABBACUS_URL or f"http://{names[0]}:{port}"
        self.stdout.write(f"Abbacus is at {url}/ until you press Ctrl-C.")
        self.stdout.write(f"It listens on port {port} and keeps its data in {settings.ABBACUS_HOME}.")
        if not network.is_local(host):
            settings.ABBACUS_URL = url
            if not url.startswith("https:"):
                self.warn("Your network can reach it, unencrypted. That suits a classroom; the internet needs HTTPS.")
        if not credentials.has_curator():
            url += credentials.issue_link()
            self.stdout.write(f"Create the first curator with this one-time link:\n\n    {url}\n")
        self.stdout.flush()
        return url
