import pytest

from tests.web.toy_app import create_toy_app
from whysquared.web.serving.logs import keep_data_out_of_logs, log


@pytest.mark.anyio
async def test_a_fault_is_logged_once_before_its_reply_and_without_its_message(caplog, monkeypatch):
    monkeypatch.setattr(log, "filters", [])
    keep_data_out_of_logs()
    logged_by_then = []

    async def receive():
        return {"type": "http.request"}

    async def send(_):
        logged_by_then.append(caplog.text)

    scope = {"type": "http", "method": "GET", "path": "/broken", "query_string": b"", "headers": []}
    with pytest.raises(KeyError) as fault:
        await create_toy_app()(scope, receive, send)
    log.error("The server logs it too", exc_info=fault.value)
    assert logged_by_then[0].strip().endswith("KeyError")
    assert "KeyError: " not in caplog.text
    assert len(caplog.records) == 1
