"""The script that installs and starts Abbacus."""

import os
import shutil
import subprocess
import sys
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

import run
from tests.services import free_port
from tests.shared import ROOT
from tests.systems import linux_only


@pytest.fixture(autouse=True)
def clone(tmp_path, monkeypatch):
    """A clone of its own, on a computer where pip has no settings and torch's index does not answer."""
    for name in run.RECIPE:
        shutil.copy(ROOT / name, tmp_path)
    monkeypatch.setattr(run, "ROOT", tmp_path)
    monkeypatch.setattr(run, "ENVIRONMENT", tmp_path / ".venv")
    monkeypatch.setattr(run, "CPU_INDEX", f"http://127.0.0.1:{free_port()}")
    for name in [name for name in os.environ if name.startswith(("PIP_", "TORCH_INDEX"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    return tmp_path


def pretend(monkeypatch, system, *, version=(3, 11), machine="arm64"):
    stand_in = SimpleNamespace(platform=system, version_info=version, exit=sys.exit, stderr=sys.stderr)
    monkeypatch.setattr(run, "sys", stand_in)
    monkeypatch.setattr(run.platform, "machine", lambda: machine)


@pytest.fixture
def steps(monkeypatch):
    """What the script would install and start, each call of pip by its last word."""
    done = []

    monkeypatch.setattr(run.venv, "create", lambda folder, **options: folder.mkdir())
    monkeypatch.setattr(run, "environment_works", run.ENVIRONMENT.exists)
    monkeypatch.setattr(run, "pip_has_own_sources", lambda: False)
    monkeypatch.setattr(run, "pip_install", lambda *words, **options: done.append(words[-1]))
    monkeypatch.setattr(run, "hand_over", lambda command: done.append([Path(command[0]).name, *command[3:]]))
    return done


@pytest.mark.parametrize(
    ("system", "installed", "program"),
    [
        ("linux", ["pip", "torch", "."], "python"),
        ("darwin", ["pip", "."], "python"),
        ("win32", ["pip", "."], "python.exe"),
    ],
)
def test_it_installs_once_and_then_only_starts(steps, monkeypatch, system, installed, program):
    pretend(monkeypatch, system)
    run.main(["--port", "8001"])
    run.main(["backup", "site.zip"])
    started = [[program, "abbacus", "serve", "--port", "8001"], [program, "abbacus", "backup", "site.zip"]]
    assert steps == [*installed, *started]


def test_it_installs_again_for_the_tests_and_after_a_change(steps, clone, monkeypatch):
    monkeypatch.setenv("TORCH_INDEX", "pip")
    for words in (["install"], ["install", "--dev"], ["install"]):
        run.main(words)
    (clone / "constraints.txt").write_text("")
    run.main(["install"])
    assert steps == ["pip", ".", ".[dev]", "."]


@pytest.mark.parametrize(
    ("system", "traits", "cause"),
    [("linux", {"version": (3, 9)}, "needs Python 3.11"), ("darwin", {"machine": "x86_64"}, "Intel Macs")],
)
def test_a_computer_that_is_left_out_is_told_at_once(steps, monkeypatch, system, traits, cause):
    pretend(monkeypatch, system, **traits)
    with pytest.raises(SystemExit, match=cause):
        run.main([])
    assert (steps, run.ENVIRONMENT.exists()) == ([], False)


def test_on_windows_the_commands_exit_status_is_passed_on(monkeypatch):
    pretend(monkeypatch, "win32")
    monkeypatch.setattr(run.signal, "signal", lambda *handler: None)
    with pytest.raises(SystemExit) as ended:
        run.hand_over([sys.executable, "-c", "raise SystemExit(3)"])
    assert ended.value.code == 3


@pytest.fixture
def real_pip(clone, monkeypatch):
    """An empty environment that borrows pip. Returns its folder of packages."""
    import pip

    subprocess.run([sys.executable, "-m", "venv", "--without-pip", run.ENVIRONMENT], check=True)
    (packages,) = run.ENVIRONMENT.glob("lib/*/site-packages")
    (packages / "pip").symlink_to(Path(pip.__file__).parent)
    (clone / "constraints.txt").write_text("torch==2.13.0")
    monkeypatch.setenv("PIP_DISABLE_PIP_VERSION_CHECK", "1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return packages


@pytest.fixture
def cpu_index(tmp_path, monkeypatch):
    """A local stand-in for torch's index, with two empty releases."""
    (folder := tmp_path / "index/torch").mkdir(parents=True)
    for version in ("2.13.0+cpu", "2.14.0+cpu"):
        with zipfile.ZipFile(folder / f"torch-{version}-py3-none-any.whl", "w") as wheel:
            about = f"torch-{version}.dist-info"
            wheel.writestr(f"{about}/METADATA", f"Metadata-Version: 2.1\nName: torch\nVersion: {version}\n")
            wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
            wheel.writestr(f"{about}/RECORD", "")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder.parent)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setattr(run, "CPU_INDEX", f"http://127.0.0.1:{server.server_port}")
        yield
        server.shutdown()


@linux_only
def test_an_environment_whose_python_was_upgraded_or_removed_does_not_count(real_pip):
    assert run.environment_works()
    real_pip.parent.rename(real_pip.parent.with_name("python3.10"))
    assert not run.environment_works()
    Path(run.python()).unlink()
    assert not run.environment_works()


@linux_only
def test_a_newcomer_on_linux_gets_the_pinned_cpu_build(real_pip, cpu_index):
    run.install_cpu_torch()
    assert [path.name for path in real_pip.glob("torch*")] == ["torch-2.13.0+cpu.dist-info"]


@linux_only
def test_where_pip_has_sources_of_its_own_torchs_index_is_left_alone(real_pip, monkeypatch, tmp_path, capfd):
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    run.install_cpu_torch()
    said = capfd.readouterr().err
    assert ("sources of its own" in said, "Taking torch" in said) == (True, False)


@linux_only
def test_an_index_that_does_not_answer_gives_a_way_out(real_pip, monkeypatch):
    monkeypatch.setenv("TORCH_INDEX", run.CPU_INDEX)
    with pytest.raises(SystemExit, match="set TORCH_INDEX=pip"):
        run.install_cpu_torch()
