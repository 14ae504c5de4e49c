"""Real nginx in front of a server, set up with the very lines that docs/deploying.md gives."""

import re
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.servers import free_port, running

GUIDE = Path(__file__).parents[1] / "docs" / "deploying.md"
PREFIX = "/stats"


@contextmanager
def nginx(upstream_port, strip):
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    assert program, "this test needs nginx"
    (location,) = re.findall(r"```nginx\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL)
    location = location.replace(":8000;", f":{upstream_port}{'/' if strip else ''};")
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        scratch = [
            f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        ]
        Path(folder, "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {} "
            f"http {{ access_log off; {' '.join(scratch)} "
            f"server {{ listen 127.0.0.1:{port}; {location} location / {{ return 404; }} }} }}"
        )
        command = [program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
        with running(command, port, folder, ready=f"{PREFIX}/healthz") as proxy:
            yield proxy
