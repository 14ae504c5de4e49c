"""Builds the Dockerfile and runs the image, on Linux, as root, with no container engine or registry.

    python -m tests.container [--keep FOLDER] [COMMAND ...]

It needs buildah, debootstrap, util-linux and Python 3.11. A COMMAND is run against the container, with its
address as the last argument. The base is Debian's Python 3.11, standing in for python:3.11-slim. The image
runs as process 1 of its own namespace, as its own user, on a read-only root with the /dev/shm that
every engine provides. Left untested: the real base, port publishing, and an engine's handling of volumes and
health checks.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
import tomllib
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import psutil

from tests.servers import free_port, running
from tests.web.site import check_every_page, check_the_api

PROJECT = Path(__file__).parents[1]
BASE, IMAGE = "localhost/whysquared-base", "localhost/whysquared"
ENTER = """
root=$1 volume=$2 user=$3; shift 3
mount --bind "$root" "$root" && mount -o remount,bind,ro "$root" && mount --bind "$volume" "$root/data" &&
mount -t tmpfs shm "$root/dev/shm" &&
mount -t proc proc "$root/proc" && exec chroot --userspec="$user:$user" "$root" env -i "$@"
"""


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def buildah(folder, *arguments):
    storage = ["--storage-driver=vfs", f"--root={folder}/images", f"--runroot={folder}/state"]
    return run("buildah", *storage, *arguments)


def make_base(folder):
    if BASE in buildah(folder, "images"):
        return
    container = buildah(folder, "from", "scratch")
    root = buildah(folder, "mount", container)
    run("debootstrap", "--variant=minbase", "--include=python3,python3-venv", "bookworm", root)
    Path(root, "etc/pip.conf").write_text("[global]\nno-index = true\nfind-links = /wheels\n")
    buildah(folder, "config", "--env", "PATH=/usr/local/bin:/usr/sbin:/usr/bin", container)
    buildah(folder, "commit", "--quiet", "--rm", container, BASE)


def build(folder):
    """The host's pip fetches the wheels, so the build needs none of its network settings."""
    wheels = folder / "wheels"
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    needs = ["setuptools", *project["dependencies"], *project["optional-dependencies"]["postgres"]]
    run(sys.executable, "-m", "pip", "download", "-d", wheels, "-c", PROJECT / "requirements.txt", *needs)
    options = ["--isolation=chroot", "--pull-never", "--format=docker", f"--volume={wheels}:/wheels:ro"]
    buildah(folder, "build", *options, f"--build-arg=BASE={BASE}", f"--tag={IMAGE}", PROJECT)
    return json.loads(buildah(folder, "inspect", "--type=image", IMAGE))["Docker"]["config"]


@contextmanager
def entering(folder, config):
    """Gives the words that put a command inside the image."""
    container = buildah(folder, "from", "--pull-never", IMAGE)
    root = Path(buildah(folder, "mount", container))
    try:
        with tempfile.TemporaryDirectory() as scratch:
            run("cp", "--archive", root / "data", scratch)  # An engine fills a new volume from the image.
            shell = ["unshare", "--mount", "--pid", "--fork", "--kill-child", "sh", "-c", ENTER, "sh"]
            # It serves loopback only. The port is what a Kubernetes service named whysquared would set.
            own = ["WHYSQUARED_HOST=127.0.0.1", "WHYSQUARED_PORT=tcp://127.0.0.1:80"]
            yield [*shell, root, f"{scratch}/data", config["User"], *config["Env"], *own]
    finally:
        buildah(folder, "rm", container)


def check(folder, config, command):
    assert "WHYSQUARED_HOST=0.0.0.0" in config["Env"]
    assert list(config["Volumes"]) == ["/data"]
    port = free_port()
    with entering(folder, config) as inside:

        def succeeds(*words):
            return subprocess.run([*inside, *words], capture_output=True).returncode == 0

        health = config["Healthcheck"]["Test"][1:]
        assert not succeeds(*health), "healthy with no server"
        assert succeeds("touch", "/data/probe")
        assert not succeeds("touch", "/tmp/probe"), "the root can be written"
        assert succeeds("python3", "-c", "import psycopg")
        began = time.monotonic()
        serving = [*inside, *config["Entrypoint"], "--port", str(port)]
        with running(serving, port, folder) as server, ExitStack() as cleanup:
            print(f"Ready in {time.monotonic() - began:.2f} s")
            (first,) = psutil.Process(server.process.pid).children()
            cleanup.callback(lambda: first.is_running() and first.kill())  # unshare passes on no signal.
            print(f"Idle at {first.memory_info().rss / 2**20:.0f} MB as user {first.uids().real}")
            assert first.uids().real != 0
            beside = ["nsenter", f"--target={first.pid}", "--mount", "--pid", "--root", "--wd"]
            run(
                *beside,
                "--setuid",
                config["User"],
                "--setgid",
                config["User"],
                "env",
                *config["Env"],
                *health,
            )
            with httpx.Client(base_url=server.url, timeout=60) as client:
                check_every_page(client)
                check_the_api(client)
            if command:
                subprocess.run([*command, server.url], check=True)
            began = time.monotonic()
            first.terminate()
            assert server.process.wait(2) == 0
            print(f"Stopped {time.monotonic() - began:.2f} s after SIGTERM")
            assert "Traceback" not in server.output, server.output


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the base image for the next run")
    parser.add_argument("command", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    if os.geteuid():
        parser.error("it must run as root")
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(exist_ok=True)
        make_base(folder)
        try:
            check(folder, build(folder), options.command)
        finally:
            buildah(folder, "rmi", "--prune")
    print("The container passed.")


if __name__ == "__main__":
    main()
