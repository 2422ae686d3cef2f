"""Draws the stops around a handle before the hand reaches them, in the kernel's idle moments."""

from __future__ import annotations

import asyncio
import base64
import contextlib
import json
import time
import zlib
from collections.abc import Callable
from functools import partial

REACH = 18
"""Stops on each side of a resting hand, in every hundred. A moving one gets twice that in front."""
SECONDS_A_SIDE = 0.25
BATCH_SECONDS = 0.006
PAUSE_SECONDS = 0.002
SLOW_FRAME_SECONDS = 0.016
MOST_BYTES = 4_000_000


def deflated(frames: dict[int, str]) -> str:
    """A batch as it is sent. Its frames are much alike, and whole they could fill a slow line."""
    return base64.b64encode(zlib.compress(json.dumps(frames).encode(), 1)).decode()


class LookAhead:
    """Frames for one handle. Each batch is a callback of its own, so messages get in between.

    `draw(stop)` gives a frame, or None for a refused stop, and `send` takes a batch of them.
    """

    def __init__(
        self,
        draw: Callable[[int], str | None],
        send: Callable[[dict[int, str]], None],
        steps: int,
    ) -> None:
        self._draw, self._send = draw, send
        self._undrawn = set(range(steps + 1))
        self._hand: int | None = None
        self._heading = self._lead = 0
        self._reach = REACH * max(steps, 100) // 100
        self._seconds_a_frame = 0.0
        self._bytes = 0
        self._timer: asyncio.TimerHandle | None = None

    def aim(self, stop: int, seconds_a_frame: float = 0.0, lead: int = 0) -> None:
        """Goes on drawing, now around `stop`. By then the hand will be `lead` further on."""
        self._lead = lead
        if self._hand is not None and stop != self._hand:
            self._heading = 1 if stop > self._hand else -1
        self._hand, self._seconds_a_frame = stop, seconds_a_frame or self._seconds_a_frame
        if self._timer:
            self._timer.cancel()
            self._timer = None
        self._schedule()

    def cancel(self) -> None:
        self._undrawn.clear()

    def _next_stop(self) -> int | None:
        hand = self._hand or 0

        def distance(stop: int, centre: int) -> float:
            return abs(stop - centre) * (1, 0.5, 2)[self._heading * (1 if stop > centre else -1)]

        reach = min(self._reach, SECONDS_A_SIDE // max(self._seconds_a_frame, 1e-6))
        if not reach or self._bytes > MOST_BYTES:
            return None
        # A kernel that starts beside a fast hand draws only stops that it has already passed.
        for centre in (hand + self._lead, hand):
            nearest = min(self._undrawn, key=partial(distance, centre=centre), default=None)
            if nearest is not None and distance(nearest, centre) <= reach:
                return nearest
        return None

    def _schedule(self) -> None:
        if self._next_stop() is not None:
            # A slow frame waits about as long as it takes, so that a hand or a cell goes first.
            pause = max(PAUSE_SECONDS, self._seconds_a_frame - SLOW_FRAME_SECONDS)
            # A host with no event loop has no idle moments, and answers each move as it comes.
            with contextlib.suppress(RuntimeError):
                self._timer = asyncio.get_running_loop().call_later(pause, self._batch)

    def _batch(self) -> None:
        self._timer, frames, count = None, {}, 0
        started = time.perf_counter()
        while (stop := self._next_stop()) is not None:
            self._undrawn.discard(stop)
            if frame := self._draw(stop):
                frames[stop] = frame
                self._bytes += len(frame)
            count, spent = count + 1, time.perf_counter() - started
            self._seconds_a_frame = spent / count
            if spent + self._seconds_a_frame > BATCH_SECONDS:
                break
        if frames:
            self._send(frames)
        self._schedule()
