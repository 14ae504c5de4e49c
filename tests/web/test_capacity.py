"""The number of workers follows the cores and the memory that the process really has."""

import os
import signal
import sys
from types import SimpleNamespace

import psutil
import pytest

from tests.servers import serve, wait_until
from whysquared.web.serving.capacity import default_workers

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="control groups are Linux's")

GB = 2**30
V1 = "4:memory:/docker/abc\n2:cpu,cpuacct:/docker/abc\n"


@pytest.mark.parametrize(
    ("cores", "groups", "files", "workers"),
    [
        (6, None, {}, 6),
        (64, None, {}, 8),
        (6, "0::/\n", {"cpu.max": "max 100000", "memory.max": "max"}, 6),
        (6, "0::/\n", {"cpu.max": "250000 100000"}, 2),
        (6, "0::/\n", {"cpu.max": "50000 100000"}, 1),
        (2, "0::/\n", {"cpu.max": "400000 100000"}, 2),
        (6, "0::/\n", {"memory.max": GB // 2}, 1),
        (6, "0::/a/b\n", {"a/cpu.max": "300000 100000", "a/b/cpu.max": "max 100000"}, 3),
        (6, V1, {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100000}, 6),
        (6, V1, {"cpu/cpu.cfs_quota_us": 200000, "cpu/cpu.cfs_period_us": 100000}, 2),
        (6, V1, {"memory/docker/abc/memory.limit_in_bytes": 3 * GB}, 3),
    ],
)
def test_the_tightest_limit_decides(monkeypatch, tmp_path, cores, groups, files, workers):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(cores))
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=64 * GB))
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | ({"proc/self/cgroup": groups} if groups else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(str(text))
    assert default_workers(tmp_path) == workers


def test_closing_the_terminal_ends_every_worker():
    if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
        pytest.skip("under nohup, the server rightly ignores this")
    with serve("--workers", "2") as server:
        children = psutil.Process(server.process.pid).children()
        server.process.send_signal(signal.SIGHUP)
        assert server.process.wait(20) == -signal.SIGHUP
        wait_until(lambda: all(map(_has_ended, children)))


def _has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
