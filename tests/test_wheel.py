"""The wheel, installed away from the checkout, is the whole product."""

import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib import metadata
from itertools import chain
from pathlib import Path

import httpx
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.servers import serve
from tests.web.site import check_every_page, check_the_api

PROJECT = Path(__file__).parents[1]
DECLARED = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
FOLDERS = {"app": "whysquared", "static": "whysquared/static", "templates": "whysquared/templates"}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy, since building leaves files beside the source."""
    copy = tmp_path_factory.mktemp("source")
    for folder in FOLDERS:
        shutil.copytree(PROJECT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(PROJECT / name, copy)
    return copy


@pytest.fixture(scope="module")
def wheel(source):
    # With no options, the wheel is built from the source archive, so that is tested too.
    subprocess.run([sys.executable, "-m", "build", source], check=True)
    (wheel,) = source.glob("dist/*.whl")
    return wheel


def test_no_file_drops_out_of_the_wheel(source, wheel):
    expected = {
        f"{package}/{path.relative_to(source / folder).as_posix()}"
        for folder, package in FOLDERS.items()
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if name.startswith("whysquared/")} == expected


def test_the_installed_command_serves_everything_from_any_folder(wheel, tmp_path):
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path)
    env = {"PYTHONPATH": str(tmp_path)}
    script = """
import importlib.metadata, sys
(command,) = importlib.metadata.distribution("whysquared").entry_points.select(name="whysquared")
import whysquared.static, whysquared.templates
print(whysquared.__file__, whysquared.static.__file__, whysquared.templates.__file__)
sys.exit(command.load()())
"""
    with serve(env=env, command=[sys.executable, "-c", script]) as server:
        assert server.output.count(str(tmp_path / "whysquared")) == 3
        with httpx.Client(base_url=server.url, timeout=60) as client:
            check_every_page(client)
            check_the_api(client)


def test_every_dependency_is_pinned():
    needed = [*DECLARED["dependencies"], *chain(*DECLARED["optional-dependencies"].values())]
    lines = (PROJECT / "requirements.txt").read_text().splitlines()
    pins = {pin.name: pin for pin in (Requirement(line) for line in lines if not line.startswith("#"))}
    for need in map(Requirement, needed):
        (pin,) = pins[canonicalize_name(need.name)].specifier
        assert pin.operator == "=="
        assert pin.version in need.specifier, need


def test_no_numpy_is_admitted_that_is_newer_than_stored_links_are_tested_on():
    (need,) = [need for need in map(Requirement, DECLARED["dependencies"]) if need.name == "numpy"]
    major, minor = map(int, metadata.version("numpy").split(".")[:2])
    assert f"{major}.{minor + 1}" not in need.specifier


def test_what_is_imported_is_declared_and_what_is_declared_is_used():
    """The tests' own environment holds much more, and would hide a missing dependency."""
    declared = {canonicalize_name(Requirement(need).name) for need in DECLARED["dependencies"]}
    code = "\n".join(path.read_text(encoding="utf-8") for path in (PROJECT / "app").rglob("*.py"))
    modules = set(re.findall(r"^ *(?:import|from(?= \S+ import)) (\w+)", code, re.MULTILINE))
    owners = metadata.packages_distributions()
    imported = {
        canonicalize_name(owners[name][0]) for name in modules - sys.stdlib_module_names - {"whysquared"}
    }
    assert imported <= declared
    # One supplies static files, uvicorn loads winloop by name, and httpx is for scripts that call the API.
    assert declared - imported == {"fastapi-offline", "winloop", "httpx"}
