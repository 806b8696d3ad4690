import os
import signal
import socket
from contextlib import suppress
from pathlib import Path
from urllib.request import Request, urlopen

import requests

from abbacus import network
from tests.factories import PASSWORD
from tests.site import wait_for
from tests.systems import linux_only


def children(site):
    found = set()
    for thread in Path(f"/proc/{site.process.pid}/task").iterdir():
        with suppress(OSError):  # the thread has just ended
            found.update(map(int, (thread / "children").read_text().split()))
    return found


def is_running(pid):
    status = Path(f"/proc/{pid}/status")
    return status.exists() and "zombie" not in status.read_text()


def children_that_run(site, command):
    return {pid for pid in children(site) if command in Path(f"/proc/{pid}/cmdline").read_text().split("\0")}


def try_in_the_box(site, text):
    """Sign up, and ask until the model has loaded."""
    browser = requests.Session()

    def post(url, **fields):
        return browser.post(url, fields, headers={"X-CSRFToken": browser.cookies["abbacus_csrf"]}).text

    assert browser.get(site.first_link).status_code == 200
    post(site.first_link, name="Carla", username="carla", password1=PASSWORD, password2=PASSWORD)
    wait_for(lambda: "These words rhyme." in post(f"{site.url}/try/", text=text))


@linux_only
def test_serve_restarts_a_dead_worker_or_model_and_ctrl_c_stops_everything(migrated_site):
    site = migrated_site(ABBACUS_PRELOAD="1").start()
    (model,) = wait_for(lambda: children_that_run(site, "--multiprocessing-fork"))
    try_in_the_box(site, "seaweed reed")
    assert not any(b"seaweed" in file.read_bytes() for file in [site.log, *site.home.glob("*.sqlite3*")])
    first, workers = children(site), children_that_run(site, "worker")
    assert len(workers) == 2
    os.kill(min(workers), signal.SIGKILL)
    os.kill(model, signal.SIGKILL)
    replacements = wait_for(lambda: len(new := children(site) - first) == 2 and new)
    assert "libtorch" not in Path(f"/proc/{site.process.pid}/maps").read_text()
    site.stop()
    assert site.process.returncode == 0
    assert not any(map(is_running, [*workers, model, *replacements]))
    assert len(list(site.home.glob("backups/daily-*.zip"))) == 1


@linux_only
def test_workers_end_when_the_server_is_killed(site):
    workers = children(site)
    site.process.kill()
    assert wait_for(lambda: not any(map(is_running, workers)))


def test_a_port_in_use_is_one_sentence(new_site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = new_site().run("serve", "--no-browser", "--port", port, check=False)
    assert done.returncode == 1
    assert f"Port {port} is in use" in done.stderr
    assert len(done.stderr.splitlines()) == 1


def test_another_host_is_allowed_and_comes_with_a_warning(migrated_site):
    site = migrated_site().start("--host", "0.0.0.0", "--no-workers")
    name = f"{network.names('0.0.0.0')[0]}:{site.port}"
    assert site.first_link.startswith(f"http://{name}/")
    assert urlopen(Request(f"{site.url}/login/", headers={"Host": name})).status == 200
    assert "the internet needs HTTPS" in site.log.read_text()


def test_behind_an_https_proxy_the_deployment_check_is_clean(migrated_site):
    site = migrated_site(ABBACUS_URL="https://rhyme.example")
    assert "no issues" in site.run("check", "--deploy").stdout
    site.start("--no-workers")
    headers = urlopen(Request(f"{site.url}/login/", headers={"Host": "rhyme.example"})).headers
    assert "Secure" in headers["Set-Cookie"]
    assert headers["Strict-Transport-Security"].startswith("max-age=")
    assert headers["Content-Security-Policy"].startswith("default-src 'self'")


def test_commands_without_a_database_leave_no_trace(new_site, tmp_path):
    (tmp_path / "poem.txt").write_text("The tide is out,\nthe gulls about.\n")
    site = new_site()
    assert '"end_words": ["out", "about"]' in site.run("convert", tmp_path / "poem.txt").stdout
    assert not site.home.exists()
