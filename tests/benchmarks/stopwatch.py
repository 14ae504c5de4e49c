"""Timing a page from outside: a slow link, a steady drag, and the frames in which the picture changed."""

import asyncio
import math
import random
import statistics
import threading
import time
from contextlib import contextmanager, suppress
from types import SimpleNamespace

from playwright.async_api import CDPSession

from tests.browser.driving import DESKTOP, centre, watched

ROUND_TRIP = 0.04
SHARED_WIFI = 2e6
"""Bits a second for one student."""
PACKET, PACKET_HEADERS = 1460, 40

# A new line changes data-coefficients, or the d of Plotly's path. Every picture sets its canvas's label,
# which counts once `watch.anyChart` is set, for controls that leave the line still.
WATCH = """
window.watch = { frames: [], input: 0 };
for (const type of ["pointermove", "pointerup"]) {
  addEventListener(type, (event) => { watch.input = event.timeStamp; }, true);
}
let due = false;
new MutationObserver((changes) => {
  const drawn = ({ target, attributeName }) =>
    (attributeName === "data-coefficients" && watch.line !== (watch.line = target.dataset.coefficients))
    || (attributeName === "d" && target.matches(".js-line"))
    || (attributeName === "aria-label" && target.matches("canvas") && watch.anyChart);
  if (due || !changes.some(drawn)) return;
  due = true;
  requestAnimationFrame(() => { due = false; watch.frames.push(performance.now()); });
}).observe(document, { subtree: true, attributeFilter: ["data-coefficients", "d", "aria-label"] });
"""


@contextmanager
def slow_link(port, round_trip, bits_a_second=math.inf):
    """A loopback relay that delays each way by half of `round_trip` seconds and counts bytes coming down.

    As on Wi-Fi, all connections and both directions share the bandwidth.
    """
    link = SimpleNamespace(url=None, port=None, bytes=0, free_at=0)
    ready, stop = threading.Event(), threading.Event()

    async def carry(source, sink, counted):
        loop, piece = asyncio.get_running_loop(), 2**20 if math.isinf(bits_a_second) else 4 * PACKET
        with suppress(ConnectionError):
            while not sink.is_closing() and (chunk := await source.read(piece)):
                link.bytes += counted * len(chunk)
                bits = 8 * (len(chunk) + PACKET_HEADERS * math.ceil(len(chunk) / PACKET))
                starts = max(link.free_at, loop.time())
                link.free_at = starts + bits / bits_a_second
                arrives = link.free_at + round_trip / 2
                loop.call_at(arrives, lambda chunk=chunk: sink.is_closing() or sink.write(chunk))
                # Waiting for the link lets other connections in between the pieces of a long reply.
                await asyncio.sleep(starts - loop.time())
        loop.call_at(max(link.free_at, loop.time()) + round_trip / 2 + 0.001, sink.close)

    async def join(from_browser, to_browser):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", port)
        with suppress(asyncio.CancelledError):
            await asyncio.sleep(round_trip)  # Opening a connection takes a round trip.
            await asyncio.gather(carry(from_browser, to_server, False), carry(from_server, to_browser, True))

    async def relay():
        listener = await asyncio.start_server(join, "127.0.0.1", 0)
        link.port = listener.sockets[0].getsockname()[1]
        link.url = f"http://127.0.0.1:{link.port}"
        ready.set()
        await asyncio.to_thread(stop.wait)
        listener.close()

    thread = threading.Thread(target=lambda: asyncio.run(relay()))
    thread.start()
    ready.wait()
    try:
        yield link
    finally:
        stop.set()
        thread.join()


@contextmanager
def timed_page(browser, url):
    """A first visit, once everything has loaded."""
    with watched(browser, viewport=DESKTOP, reduced_motion="no-preference") as page:
        page.add_init_script(WATCH)
        page.wait_for_timeout(700)
        page.goto(url)
        page.wait_for_selector(".main-svg", state="attached")
        page.wait_for_timeout(900)
        yield page


def drag_rate(page, grip, right, down=0, seconds=2.0):
    """Frames a second with a new picture, while the mouse moves 60 times a second whatever the page does."""
    x, y = grip if isinstance(grip, tuple) else centre(grip)
    page.mouse.move(x, y)
    page.mouse.down()
    devtools, moves = page.context.new_cdp_session(page), round(60 * seconds)
    began = page.evaluate("watch.frames = [], performance.now()")
    asyncio_session, clock = CDPSession(devtools._impl_obj), time.monotonic()

    # Waiting on each move, as the synchronous API does, would let a slow page slow the mouse.
    async def sweep():
        sent = []
        for step in range(1, moves + 1):
            place = {"x": x + right * step / moves, "y": y + down * step / moves}
            event = {"type": "mouseMoved", "button": "left", "buttons": 1, **place}
            sent.append(asyncio.create_task(asyncio_session.send("Input.dispatchMouseEvent", event)))
            await asyncio.sleep(clock + step / 60 - time.monotonic())
        await asyncio.gather(*sent)

    devtools._sync(sweep())
    frames = page.evaluate("watch.frames")
    page.mouse.up()
    page.wait_for_timeout(300)
    # The first fifth of a second only fills the pipe.
    return sum(began + 200 < frame <= began + 1000 * seconds for frame in frames) / (seconds - 0.2)


def input_to_paint(page, grip, tries=40):
    """Median milliseconds from a mouse move to the frame that shows the new line."""
    (x, y), pauses, times = centre(grip), random.Random(0), []
    page.mouse.move(x, y)
    page.mouse.down()
    for attempt in range(tries):
        page.wait_for_timeout(80 + 17 * pauses.random())
        page.evaluate("watch.frames = []")
        page.mouse.move(x + 30 - 15 * (attempt % 2), y)
        page.wait_for_timeout(70)
        page.wait_for_function("() => watch.frames.length")
        times.append(page.evaluate("watch.frames[0] - watch.input"))
    page.mouse.up()
    return statistics.median(times)
