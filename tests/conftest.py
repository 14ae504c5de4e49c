import importlib
import sys
from pathlib import Path

import httpx
import pytest
from hypothesis import settings

from tests.servers import serve
from whysquared.settings import Settings
from whysquared.web.app import create_app

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    return create_app(Settings(database=f"sqlite:///{tmp_path_factory.mktemp('rooms') / 'rooms.db'}"))


@pytest.fixture
async def client(app):
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://test") as client:
        yield client


@pytest.fixture(scope="session")
def server():
    with serve() as server:
        yield server


@pytest.fixture
def torch():
    """PyTorch, for tests marked `libraries`. .ci/run installs it in .torch, which is searched last."""
    if (folder := str(Path(__file__).parents[1] / ".torch")) not in sys.path:
        sys.path.append(folder)
    torch = importlib.import_module("torch")
    torch.set_num_threads(1)
    yield torch
    torch.set_default_dtype(torch.float32)  # Exported scripts change it.
