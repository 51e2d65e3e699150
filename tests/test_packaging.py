"""What is shipped: the wheel, the lock files and the manual's list of settings."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from deskbell.infra.settings import ENV_PREFIX, Settings

TOP = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={folder}"]
    subprocess.run(build, cwd=TOP, check=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder)
    return folder / "deskbell"


def files_in(folder):
    paths = (path.relative_to(folder) for path in folder.rglob("[!.]*") if path.is_file())
    return {path for path in paths if "__pycache__" not in path.parts}


@pytest.mark.slow
def test_the_wheel_carries_every_file_that_a_checkout_runs_on(installed):
    carried = {name / path for name in ("migrations", "tenant_templates") for path in files_in(TOP / name)}
    assert files_in(installed) == files_in(TOP / "backend/deskbell") | carried
    assert (installed / "built/widget.js").stat().st_size


@pytest.mark.slow
def test_an_installed_package_finds_its_own_files(installed):
    show = "from deskbell.infra.paths import *; print(MIGRATIONS, TENANT_TEMPLATES, BUILT, sep='\\n')"
    environment = os.environ | {"PYTHONPATH": str(installed.parent)}
    found = subprocess.check_output([sys.executable, "-c", show], env=environment, text=True).splitlines()
    assert found == [str(installed / name) for name in ("migrations", "tenant_templates", "built")]


def test_lock_files_name_only_the_public_registries():
    locks = (TOP / "uv.lock").read_text() + (TOP / "widget/package-lock.json").read_text()
    sources = re.findall(r'(?:\b(?:registry|url) = |"resolved": )"(?:https://)?([^/"]*)', locks)
    assert {"pypi.org"} <= set(sources) <= {"pypi.org", "files.pythonhosted.org", "registry.npmjs.org"}


def test_the_manual_describes_every_setting():
    manual = (TOP / "docs/operators/settings.md").read_text()
    first_cells = re.findall(r"^\|([^|]*)", manual, re.MULTILINE)
    assert set(re.findall(rf"`{ENV_PREFIX}(\w+)`", " ".join(first_cells))) == {
        name.upper() for name in Settings.__struct_fields__
    }
