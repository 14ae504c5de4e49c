"""The processor time that one request takes from the event loop, for the hardest requests of each kind."""

import asyncio
import json
import time

import numpy as np
from threadpoolctl import threadpool_limits

from whysquared.lessons import LESSONS
from whysquared.stats import FAMILIES
from whysquared.web import limits
from whysquared.web.app import create_app

HEAD = ("kind", "requests", "longest, ms", "which")
RNG = np.random.default_rng(1)


def points(rows):
    """Two crossing lines in heavy tails, on which a search has the most to do."""
    x = RNG.uniform(0, 10, rows)
    y = RNG.choice([-1, 1], rows) * x + RNG.standard_cauchy(rows)
    return {"x": x.round(1).tolist(), "y": y.round(1).tolist()}


def pages():
    for path in (
        "",
        "lessons",
        "teach",
        "derivation",
        "lab",
        "class",
        *(f"lessons/{slug}" for slug in LESSONS),
    ):
        yield f"/{path}", f"/{path}", None


def lesson_steps():
    """As each step first opens, and with every knob at its least and at its most."""
    for slug, lesson in LESSONS.items():
        fields = lesson.view.knobs.model_json_schema()["properties"]
        ends = [
            {name: field[end] for name, field in fields.items() if end in field}
            for end in ("minimum", "maximum")
        ]
        for step in lesson.view.steps:
            for knobs in ({}, *ends):
                scene = lesson.opening.model_dump(mode="json") | {"step": step, "knobs": knobs}
                yield f"{slug}, {step}", f"/api/v1/views/{slug}", {"scene": scene}
                if step == "challenge":
                    yield f"{slug}, its verdict", f"/api/v1/lessons/{slug}/challenge", {"scene": scene}


def fits():
    most = limits.SMALL_NUMBERS // 2
    for family in FAMILIES:
        for rows in (4, 12, 50, 300, most - 1):
            model = {"noise": {"family": family}}
            scene = {"data": {"source": "simulated", "n": rows, "shape": "contaminated"}, "model": model}
            scene["edits"] = {"added": [[30, -40]]}
            yield f"explorer, {family}, {rows} rows", "/api/v1/views/explorer", {"scene": scene}
            for path in ("fit", "qq", "held-out"):
                yield f"/{path}, {family}, {rows} rows", f"/api/v1/{path}", points(rows) | model
    for rows in (5, 12, most // 15):
        yield f"/fit, varying σ, {rows} rows", "/api/v1/fit", points(rows) | {"log_scale_degree": 1}
    yield "/fit, degree 12", "/api/v1/fit", points(limits.SMALL_NUMBERS // 13) | {"degree": 12}
    yield "/held-out, degree 12", "/api/v1/held-out", points(34) | {"degree": 12, "folds": 10}
    yield "/sums", "/api/v1/sums", {"k": 1000, "n": 5}
    yield (
        "/noise-curves",
        "/api/v1/noise-curves",
        {"scales": [1] * 10, "residuals": {"low": 0, "high": 9, "count": 1000}},
    )


def long_bodies():
    x = RNG.normal(size=(100_000, 9))
    yield "/fit, 20 MB", "/api/v1/fit", {"x": x.round(15).tolist(), "y": x[:, 0].round(3).tolist()}
    yield (
        "/tables, 18 MB",
        "/api/v1/tables",
        "\n".join(",".join(map(str, row)) for row in x.tolist()).encode(),
    )
    yield (
        "/simulate, a long reply",
        "/api/v1/simulate",
        {"n": 100_000, "other_ranges": [[0, 1]] * 9, "coefficients": [1] * 11},
    )


async def loop_time(app, path, body):
    """The body arrives in pieces, as from a socket. Work in threads and pools is not counted."""
    content = body if isinstance(body, bytes) else json.dumps(body).encode()
    pieces = asyncio.Queue()
    for start in range(0, len(content), 2**16):
        piece, more = content[start : start + 2**16], start + 2**16 < len(content)
        pieces.put_nowait({"type": "http.request", "body": piece, "more_body": more})
    headers = [(b"content-type", b"application/json")]
    scope = {
        "type": "http",
        "method": "POST" if body else "GET",
        "path": path,
        "query_string": b"",
        "headers": headers,
    }
    sent = asyncio.Queue()
    began = time.thread_time()
    await app(scope, pieces.get, sent.put)
    seconds = time.thread_time() - began
    assert sent.get_nowait()["status"] in (200, 422), path
    return seconds


def rows():
    app = create_app()
    with asyncio.Runner() as runner, threadpool_limits(1):
        for kind in (pages, lesson_steps, fits, long_bodies):
            times = [(runner.run(loop_time(app, path, body)), name) for name, path, body in kind()]
            seconds, name = max(times)
            yield kind.__name__.replace("_", " "), len(times), f"{seconds * 1e3:.0f}", name
    app.state.pools.stop()
