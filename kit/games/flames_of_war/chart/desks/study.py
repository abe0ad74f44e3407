"""Simulated games, run behind a desk so that it can show them coming in, and stop them."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing

from kit.games.flames_of_war.chart.plans.simulation import Row, run
from kit.games.flames_of_war.chart.plans.studies import Trials

REDRAW = 0.8  # seconds between news of progress


class Study:
    """It calls `progress` now and then: on the kernel's own thread, if it was made there."""

    def __init__(self, trials: Trials, seeds: range, progress: Callable[[], object]) -> None:
        self.trials, self.total, self.trouble, self.running = trials, len(trials) * len(seeds), "", True
        self._rows: list[list[Row]] = [[] for _ in trials]
        self._stopping, self._progress = threading.Event(), progress
        try:
            self._loop: asyncio.AbstractEventLoop | None = asyncio.get_running_loop()
        except RuntimeError:
            self._loop = None
        coming = run(list(trials.values()), seeds, None)
        self._rows[0].append(next(coming)[1])  # played here, so that the thread only ever waits for workers
        self.thread = threading.Thread(target=self._work, args=(coming,), daemon=True)
        self.thread.start()

    @property
    def rows(self) -> dict[str, list[Row]]:
        """Each trial's rows so far."""
        return {name: sorted(rows) for name, rows in zip(self.trials, self._rows, strict=True)}

    def stop(self) -> None:
        self._stopping.set()

    def _work(self, coming: Generator[tuple[int, Row]]) -> None:
        told = 0.0
        try:
            with closing(coming):
                for number, row in coming:
                    self._rows[number].append(row)
                    if self._stopping.is_set():
                        break
                    if time.monotonic() - told > REDRAW:
                        told = time.monotonic()
                        self._tell()
        except Exception as error:
            logging.getLogger("kit").exception("A study failed")
            self.trouble = f"The games stopped on a fault in Zerzura: {error!r:.200}. Please report it, with a save."
        self.running = False
        self._tell()

    def _tell(self) -> None:
        if self._loop:
            self._loop.call_soon_threadsafe(self._progress)
