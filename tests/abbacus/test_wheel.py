import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from urllib.request import Request, urlopen

from tests.shared import ROOT


def docker_context(folder):
    """Copy what `.dockerignore` admits. It must shut out all else, such as a backup that lies in the clone."""
    rules = [line for line in (ROOT / ".dockerignore").read_text().splitlines() if line and not line.startswith("#")]
    assert rules[0] == "*"
    folder.mkdir()
    for name in (rule[1:] for rule in rules if rule.startswith("!")):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)
    return folder


def test_the_wheel_serves_outside_the_checkout(new_site, tmp_path, monkeypatch):
    """The new environment borrows the dependencies, but not the checkout's own editable install."""
    monkeypatch.delenv("PYTHONPATH", raising=False)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    pip = [sys.executable, "-m", "pip", "--quiet"]
    source = docker_context(tmp_path / "source")
    subprocess.run([*pip, "wheel", "--no-deps", "--no-build-isolation", "-w", tmp_path, source], check=True)
    (wheel,) = tmp_path.glob("abbacus-*.whl")
    places = sysconfig.get_paths("venv", {"base": tmp_path / "env", "platbase": tmp_path / "env"})
    packages = Path(places["purelib"])
    subprocess.run([*pip, "--python", tmp_path / "env", "install", "--no-deps", wheel], check=True)
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib") + "\n")

    site = new_site()
    site.command = [shutil.which("abbacus", path=places["scripts"])]
    site.start()
    page = urlopen(Request(f"{site.url}/login/", headers={"Accept-Language": "de"})).read().decode()
    assert "Zum Inhalt" in page
    assert b".verse" in urlopen(f"{site.url}/static/web/verse.css").read()
    (tmp_path / "poem.txt").write_text("The harbour empties with the tide,\nand every boat lies on its side.\n")
    assert '"suggestion": {"groups": [0, 0]' in site.run("tag", tmp_path / "poem.txt").stdout
    code = "from annotator.home import demo; print(demo.load(User.objects.create()).poems.count(), demo.__file__)"
    assert f"15 {packages}" in site.run("shell", "--command", code).stdout
