"""Processor time and peak memory of each computing endpoint, at a usual size and at ten times it.

Requests go to the routes in this process. Memory is what Python and numpy allocate while one is answered.
"""

import asyncio
import io
import json
import resource
import time
import tracemalloc

import httpx
import numpy as np
from openpyxl import Workbook
from threadpoolctl import threadpool_limits

from whysquared.web.app import create_app
from whysquared.web.computing.pool import Pool

HEAD = ("request", "usual size", "ms", "MB", "time at 10×", "memory at 10×")
ROWS = 2000
LINE = {"coefficients": [1, 2]}
MODELS = {
    "least squares": {},
    "degree 8": {"degree": 8},
    "Laplace": {"noise": {"family": "laplace"}},
    "quantile": {"noise": {"family": "quantile", "tau": 0.9}},
    "Huber": {"noise": {"family": "huber"}},
    "Student-t": {"noise": {"family": "student_t"}},
    "varying σ": {"log_scale_degree": 1},
    "varying Laplace scale": {"noise": {"family": "laplace"}, "log_scale_degree": 1},
    "ridge": {"prior_sd": 0.5},
    "Laplace with a prior": {"noise": {"family": "laplace"}, "prior_sd": 0.5},
}


def points(n, predictors=1):
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 10, (n, predictors)).round(3)
    y = (1 + 2 * x[:, 0] + rng.standard_t(3, n)).round(3)
    return {"x": x.squeeze().tolist(), "y": y.tolist()}


def scene(n, page="lab"):
    columns = [{"name": name, "values": values} for name, values in points(n).items()]
    rivals = [{"model": MODELS["Huber"]}] * (page == "lab")
    return {"version": 1, "page": page, "data": {"source": "table", "columns": columns}, "rivals": rivals}


def simulated(n, page):
    return {"scene": {"page": page, "data": {"source": "simulated", "n": n}}}


def csv(n, columns=3):
    lines = [[f"c{j}" for j in range(columns)], *points(n, columns)["x"]]
    return "\n".join(",".join(map(str, line)) for line in lines).encode()


def workbook(n):
    book, file = Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    for row in [["a", "b", "y"], *points(n, 3)["x"]]:
        sheet.append(row)
    book.save(file)
    return file.getvalue()


def grid(count, **index):
    return {"low": 0.5, "high": 3, "count": count, **index}


def surface(n, count):
    return points(n) | LINE | {"across": grid(count, index=0), "down": grid(40, index=1)}


def by_rows(path, note="", **fields):
    return path, note, ROWS, "rows", lambda n: points(n) | fields


# The path, what sets the case apart, the usual size, what that counts, and the body at a given size.
CASES = [
    *(by_rows("fit", name, **model) for name, model in MODELS.items()),
    ("fit", "5 predictors", ROWS, "rows", lambda n: points(n, 5)),
    ("fit", "", 2, "predictors", lambda p: points(ROWS, p)),
    ("fit", "", ROWS, "predictions", lambda n: points(50) | {"predict_at": points(n)["x"]}),
    by_rows("held-out"),
    by_rows("qq"),
    ("noise-curves", "", 100, "residuals", lambda n: {"residuals": grid(n), "scales": [0.5, 1, 2]}),
    by_rows("score", **LINE),
    by_rows("loss-profile", **LINE, along=grid(100, index=1)),
    by_rows("scale-profile", **LINE, scales=grid(100)),
    ("loss-surface", "", 200, "rows", lambda n: surface(n, 40)),
    ("loss-surface", "", 40, "grid columns", lambda count: surface(200, count)),
    ("simulate", "", ROWS, "rows", lambda n: {"n": n, "shape": "correlated"}),
    ("refits", "", 500, "repeats", lambda n: {"repeats": n}),
    ("refits", "Student-t", 100, "repeats", lambda n: {"repeats": n, **MODELS["Student-t"]}),
    ("refits", "", 50, "rows", lambda n: {"n": n}),
    ("sums", "", 5000, "sums", lambda n: {"k": 12, "n": n}),
    ("sums", "", 12, "effects", lambda k: {"k": k}),
    by_rows("gradient-descent", step_size=0.01),
    ("gradient-descent", "", 100, "steps", lambda n: points(50) | {"step_size": 0.01, "steps": n}),
    by_rows("scale-training", steps=8),
    ("views/explorer", "", 500, "points", lambda n: simulated(n, "explorer")),
    ("views/explorer/actions/add-outlier", "", 500, "points", lambda n: simulated(n, "explorer")),
    ("views/lab", "two models", ROWS, "rows", lambda n: {"scene": scene(n)}),
    *((f"lab/{name}", "", ROWS, "rows", lambda n: {"scene": scene(n)}) for name in ("rows", "code", "table")),
    *(
        (f"lessons/by-eye/{name}", "", 20, "points", lambda n: simulated(n, "by-eye"))
        for name in ("challenge", "onward")
    ),
    ("links", "", 50, "rows", lambda n: {"scene": scene(n)}),
    ("scenes/open", "", ROWS, "rows", scene),
    ("tables", "CSV", ROWS, "rows", csv),
    ("tables", "CSV", 10, "columns", lambda columns: csv(500, columns)),
    ("tables", "xlsx, without its own process's memory", ROWS, "rows", workbook),
]


def processor_time():
    """A workbook is opened in a child process."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


async def cost(client, path, body):
    """The least seconds of several runs, and the peak bytes of one."""
    content = body if isinstance(body, bytes) else json.dumps(body).encode()

    async def ask():
        began = processor_time()
        response = await client.post(path, content=content, headers={"content-type": "application/json"})
        assert response.status_code == 200, response.text
        return processor_time() - began

    times = []
    while len(times) < 3 or sum(times) < 0.1:
        times.append(await ask())
    tracemalloc.start()
    await ask()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(times), peak


def rows():
    # The work is done in this process, where its time and memory can be measured.
    Pool.run = lambda _, function, *arguments: asyncio.sleep(0, function(*arguments))
    client = httpx.AsyncClient(
        transport=httpx.ASGITransport(create_app()), base_url="http://localhost/api/v1"
    )
    with asyncio.Runner() as runner, threadpool_limits(1):
        for path, note, size, unit, body in CASES:
            (seconds, peak), (longer, higher) = (
                runner.run(cost(client, path, body(n))) for n in (size, 10 * size)
            )
            yield (
                f"`/{path}`" + (f", {note}" if note else ""),
                f"{size:,} {unit}",
                f"{seconds * 1e3:.1f}",
                f"{peak / 1e6:.2f}",
                f"{longer / seconds:.1f}×",
                f"{higher / peak:.1f}×",
            )
