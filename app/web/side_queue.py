"""A bounded queue in front of one side process, which starts when needed and ends when idle.

A thread tends the process through blocking pipes, which works alike on every system and event loop.
"""

import math
import pickle
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from whysquared.web import limits, side
from whysquared.web.serving.processes import apart
from whysquared.web.side import Errand, Outcome

# Short jobs overtake long ones, but never one that has waited this many times its own length.
PATIENCE = 10


class BusyError(Exception):
    """There is no room for this request now."""


@dataclass(eq=False)
class Job:
    errand: Errand
    seconds: float
    turn: float
    outcome: Future[Outcome] = field(default_factory=Future)
    stopped: bool = False

    @cached_property
    def question(self) -> tuple[object, ...]:
        """All that the answer depends on. A class that follows its teacher asks the same one many times."""
        scope, body = self.errand
        kind = dict(scope["headers"]).get(b"content-type")
        return scope["method"], scope["path"], scope["query_string"], kind, body


class SideQueue:
    def __init__(self, factory: str, allowance: float, time_limit: float) -> None:
        """`factory` names the application, as "module:function"."""
        self.allowance = allowance
        self._command = [sys.executable, "-P", "-m", side.__name__, factory, str(allowance)]
        self._time_limit = time_limit
        self._change = threading.Condition()
        self._waiting: list[Job] = []
        self._running: Job | None = None
        self._tended = False
        self._process: subprocess.Popen[bytes] | None = None

    def warm(self) -> None:
        """Start the process ahead of need, or put off its retirement."""
        with self._change:
            if not self._tended:
                self._tended = True
                threading.Thread(target=self._tend, daemon=True).start()
            self._change.notify()

    def submit(self, errand: Errand, seconds: float) -> Job:
        job = Job(errand, seconds, time.monotonic() + PATIENCE * seconds)
        with self._change:
            ahead = {other.question: other.seconds for other in self._waiting if other.turn <= job.turn}
            if len(self._waiting) >= limits.QUEUE_LENGTH or sum(ahead.values()) > limits.QUEUE_SECONDS:
                raise BusyError
            self._waiting.append(job)
            self.warm()
        return job

    def abandon(self, job: Job) -> None:
        """Nobody wants the answer. A job under way gets a moment, since a new process costs more."""
        with self._change:
            if job in self._waiting:
                self._waiting.remove(job)
            elif job is self._running:
                self._stop_after(limits.ABANDONED_SECONDS, job)

    def _stop_after(self, seconds: float, job: Job) -> threading.Timer:
        def stop() -> None:
            with self._change:
                job.stopped = True
                if job is self._running and self._process:
                    self._process.kill()

        timer = threading.Timer(seconds, stop)
        timer.daemon = True
        timer.start()
        return timer

    def _tend(self) -> None:
        with suppress(OSError):  # The first job tries again, and reports it.
            self._started()
        while self._take():
            self._work()

    def _take(self) -> bool:
        with self._change:
            while not self._waiting:
                if not self._change.wait(limits.SIDE_IDLE_SECONDS) and not self._waiting:
                    self._end_process()
                    self._tended = False
                    return False
            self._running = min(self._waiting, key=lambda job: job.turn)
            self._waiting.remove(self._running)
            return True

    def _work(self) -> None:
        job = self._running
        assert job
        timer = self._stop_after(self._time_limit, job)
        try:
            if job.outcome.set_running_or_notify_cancel():
                outcome = self._outcome(job)
                job.outcome.set_result(outcome)
                if not job.stopped:
                    self._share(job, outcome)
        except OSError:  # The system has no room for another process.
            job.outcome.set_exception(BusyError())
        finally:
            timer.cancel()
            with self._change:
                self._running = None

    def _share(self, job: Job, outcome: Outcome) -> None:
        with self._change:
            twins = [other for other in self._waiting if other.question == job.question]
            self._waiting = [other for other in self._waiting if other not in twins]
        for twin in twins:
            if twin.outcome.set_running_or_notify_cancel():
                twin.outcome.set_result(outcome)

    def _outcome(self, job: Job) -> Outcome:
        """One death may be chance. Two, or running out of time, mean that the job is too much here."""
        for _ in range(2):
            if job.stopped:
                break
            process = self._started()
            assert process.stdin
            assert process.stdout
            try:
                pickle.dump(job.errand, process.stdin)
                process.stdin.flush()
                outcome: Outcome = pickle.load(process.stdout)
            except (OSError, EOFError, pickle.UnpicklingError):
                self._end_process()
            else:
                return outcome
        return math.inf

    def _started(self) -> subprocess.Popen[bytes]:
        if self._process is None:
            self._process = subprocess.Popen(
                self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **apart()
            )
        return self._process

    def _end_process(self) -> None:
        with self._change:
            process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()
