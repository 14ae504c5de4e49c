"""Real Firefox and WebKit, driven through selenium, on Debian."""

import os
import shutil
import subprocess
import tempfile
import warnings
from contextlib import contextmanager
from pathlib import Path

from selenium import webdriver

from tests.other_browsers.page import HEIGHT, WIDTH, Page


def _program(name):
    """Debian keeps WebKit's browser off the PATH."""
    found = shutil.which(name) or max(Path("/usr/lib").glob(f"*/webkit2gtk-4.1/{name}"), default=None)
    assert found, f"this test needs {name}, which .ci/run installs"
    return str(found)


@contextmanager
def _own_home():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        # Without a message bus, a browser starts no desktop services that would outlive it.
        yield {"PATH": os.environ["PATH"], "HOME": home, "DBUS_SESSION_BUS_ADDRESS": "disabled:"}


@contextmanager
def _screen():
    command = [
        _program("Xvfb"),
        "-displayfd",
        "1",
        "-screen",
        "0",
        f"{WIDTH}x{HEIGHT}x24",
        "-nolisten",
        "tcp",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as screen:
        try:
            yield f":{int(screen.stdout.readline())}"
        finally:
            screen.terminate()


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = _program("firefox-esr")
    options.add_argument("--headless")
    options.set_preference("network.dns.disabled", True)  # It can then reach only the test's server.
    with _own_home() as variables:
        service = webdriver.FirefoxService(_program("geckodriver"), env=variables)
        with webdriver.Firefox(options, service) as driver:
            yield Page(driver)


@contextmanager
def webkit():
    options = webdriver.WebKitGTKOptions()
    options.binary_location = _program("MiniBrowser")
    options.add_argument("--automation")
    with _own_home() as variables, _screen() as display:
        service = webdriver.WebKitGTKService(
            _program("WebKitWebDriver"), env=variables | {"DISPLAY": display}
        )
        with warnings.catch_warnings():
            # Selenium warns about a call that it makes itself.
            warnings.filterwarnings("ignore", "setting remote_server_addr", DeprecationWarning)
            driver = webdriver.WebKitGTK(options, service)
        with driver:
            yield Page(driver)
