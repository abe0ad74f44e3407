"""The Trials tab: simulated games of what is on the desk, their verdict, and any one of them to look through."""

import asyncio
import logging
import re
import threading
import time
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from functools import partial
from typing import Any

import ipywidgets

from kit.desk.desk import Desk
from kit.desk.form import Form
from kit.desk.tabs import fill_step
from kit.draw.scene import Scene
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.drawing.scenes import HAZARD_AREA
from kit.games.flames_of_war.games.battle import Battle
from kit.games.flames_of_war.scenarios.scoring import score_of
from kit.games.flames_of_war.simulator import studies, verdicts
from kit.games.flames_of_war.simulator.simulation import (
    FINISHED,
    Coming,
    Row,
    Terms,
    as_set_up,
    play_out,
    playable,
    run,
    seeds_for,
)
from kit.games.flames_of_war.simulator.studies import Trials
from kit.paper.papers import without
from kit.play.objections import Illegal

THIS = "this game"
FAIR = "Is it fair?"
VARY = "Vary a number"
REDRAW = 0.8  # seconds between news of progress

Rows = dict[str, list[Row]]
Question = Callable[[Any, Terms], Trials]
QUESTIONS: dict[str, Question] = {
    FAIR: lambda game, terms: verdicts.at_levels(as_set_up(game), terms),
    "Who wins from here?": lambda game, terms: {THIS: (game.from_record(playable(game).record()), terms)},
}


class Study:
    """It calls `progress` now and then: on the kernel's own thread, if it was made there.

    One that is `judging` has a trial for each level of play, and stops when it has a verdict.
    """

    def __init__(self, trials: Trials, seeds: range, progress: Callable[[], object], *, judging: bool) -> None:
        self.judging = judging
        self.trials, self.total, self.trouble, self.running = trials, len(trials) * len(seeds), "", True
        self._rows: list[list[Row]] = [[] for _ in trials]
        self._stopping, self._progress = threading.Event(), progress
        try:
            self._loop: asyncio.AbstractEventLoop | None = asyncio.get_running_loop()
        except RuntimeError:
            self._loop = None
        coming = (verdicts.until_settled if judging else run)(list(trials.values()), seeds, None)
        self._rows[0].append(next(coming)[1])  # played here, so that the thread only ever waits for workers
        self.thread = threading.Thread(target=self._work, args=(coming,), daemon=True)
        self.thread.start()

    @property
    def rows(self) -> Rows:
        """Each trial's rows so far."""
        return {name: list(rows) for name, rows in zip(self.trials, self._rows, strict=True)}

    def stop(self) -> None:
        self._stopping.set()

    def _work(self, coming: Coming) -> None:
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


class TrialsPanel:
    """`more` are a mission's own questions, and `take` makes a game the desk's."""

    def __init__(self, desk: Desk[Any], take: Callable[[Any], None], more: Mapping[str, Question]) -> None:
        self._desk, self._take, self._questions = desk, take, QUESTIONS | dict(more)
        self.study: Study | None = None
        self._shown = ""  # the trial whose losses are on the map
        self._studied: State | None = None  # the desk's game, as it was when the study began
        self._opened: Battle | None = None  # one of the study's games, which is looked through beside the desk's own

    def scene(self) -> Scene | None:
        if self._opened:
            return self._opened.scene().still()
        if not self.study:
            return None
        name = self._shown if self._shown in self.study.trials else next(iter(self.study.trials))
        game, losses = self.study.trials[name][0], [spot for row in self.study.rows[name] for spot in row.losses]
        return without(game.scene(), HAZARD_AREA).still().plus(studies.loss_marks(game.table, losses))

    def drop(self) -> None:
        if self.study:
            self.study.stop()
        self.study = self._opened = None

    def fill(self, form: Form) -> None:
        if self._opened:
            self._fill_opened(form, self._opened)
            return
        name, study = form.choice("Question", [*self._questions, VARY]), self.study
        question = self._questions.get(name) or self._variation(form)
        with form.row():
            games = form.number("At most", 1000, step=50) if name == FAIR else form.number("Games", 200, step=50)
            if study and study.running:
                form.button("Stop", study.stop, primary=True)
            else:
                form.button("Play them", partial(self.begin, question, games), primary=True)
        if study:
            self._fill_results(form, study)
        else:
            form.say("Automatic players fight whole games on this table, with the same dice for each choice.")
            form.table(((force.name, force.points) for force in self._desk.game.state.forces), ["Force", "Points"])
            form.say("File opens your own table or game, and Play changes it.")
        form.say(studies.CAVEAT, "faint")

    def _variation(self, form: Form) -> Question:
        numbers = studies.numbers_in(self._desk.game)
        what = form.choice("Number", sorted(numbers, key=lambda key: (key != "turn_limit", "points" not in key)))
        usual = dict.fromkeys(type(numbers[what])(numbers[what] * share) for share in (0.75, 1, 1.25))
        typed = form.entry("Values", " ".join(f"{value:g}" for value in usual))
        return lambda game, terms: studies.varied(game, what, re.findall(r"[^\s;,]+", typed), terms)

    def begin(self, question: Question = QUESTIONS[FAIR], games: int = 1000) -> None:
        trials, seeds = question(self._desk.game, Terms()), seeds_for(games, 1)
        if self.study:
            self.study.stop()
        self.study = Study(trials, seeds, self._progress, judging=question is QUESTIONS[FAIR])
        self._shown, self._studied = "", self._desk.game.state

    def _progress(self) -> None:
        if self._desk.comm is not None:
            self._desk.attempt(bool)

    def _fill_verdict(self, form: Form, study: Study, rows: Rows) -> tuple[str, studies.WinRate]:
        level, *others = rows
        verdict = verdicts.Verdict(study.trials[level][0], rows)
        sentences = verdict.sentences()
        form.say(study.trouble or next(sentences), "strong")
        if study.running:  # what decides the game is told only once, for its test allows just one look
            form.say(f"Playing {next((each for each in others[::-1] if rows[each]), level)} players, until it is sure…")
        else:
            for sentence in sentences:
                form.say(sentence)
        form.chart(studies.wins_chart({name: rate for name, rate in verdict.rates.items() if rows[name]}), height=110)
        return level, verdict.rate

    def _fill_rates(self, form: Form, study: Study, rows: Rows) -> tuple[str, studies.WinRate]:
        if study.running:
            form.widget("progress", ipywidgets.IntProgress, max=study.total, value=sum(map(len, rows.values())))
        form.chart(studies.rates_chart(self._desk.game.mission, rows), height=150)
        if THIS not in rows and not (study.running or self._shown):
            with suppress(Illegal):
                self._shown = studies.nearest_even(rows)
        name = THIS if THIS in rows else form.choice("Show", rows, self._shown, partial(setattr, self, "_shown"))
        rate = studies.rate_in(study.trials[name][0], rows[name])
        form.say(study.trouble or str(rate), "strong")
        return name, rate

    def _fill_results(self, form: Form, study: Study) -> None:
        rows = study.rows
        name, rate = (self._fill_verdict if study.judging else self._fill_rates)(form, study, rows)
        game, terms = study.trials[name]
        for status, count in Counter(row.status for row in rows[name] if row.status != FINISHED).most_common(2):
            form.say(f"{count} × {status}", "faint")
        if self._desk.game.state is not self._studied:
            form.say("The desk's game has changed since. These results, and this map, are of the one before.")
        elif study.judging and not study.running and rate.verdict.startswith(("favours", "leans")):
            form.say("To even it up, ask another question above, or change the forces in Play.")
        with form.row():
            seed = form.number("Game", 1)
            form.button("Open", lambda: self._look_at(play_out(game, seed, terms)), tip="Step through that game")
            form.button("Use set-up", partial(self._taken, game), tip="Make this the desk's game")

    def _look_at(self, game: Battle | None) -> None:
        self._opened = game

    def _fill_opened(self, form: Form, game: Battle) -> None:
        end = game.state_at(len(game.steps))
        form.heading(f"Game {game.seed}: {score_of(end).result if end.over else 'unfinished'}")
        form.say("This is a simulated game. Your own is as you left it, on the Play tab.", "faint")
        with form.row():
            form.button("Back", game.undo, enabled=game.position > 0)
            form.button("On", game.redo, enabled=game.position < len(game.steps))
        form.slider("Its step", game.position, len(game.steps), game.goto)
        with form.row():
            form.button("Back to the results", partial(self._look_at, None), primary=True)
            form.button("Take it over", partial(self._taken, game), tip="Make this the desk's game, and play on")
        form.say(game.state.moment, "strong")
        if game.position:
            fill_step(form, game.steps[game.position - 1])

    def _taken(self, game: Battle) -> None:
        self._opened = None
        self._take(game)
