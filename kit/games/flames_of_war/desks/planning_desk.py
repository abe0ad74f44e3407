"""The desk for the night before: simulated games, the best route and exact odds."""

import asyncio
import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial
from typing import Any

import ipywidgets

from kit.desk.form import Form
from kit.desk.tabs import fill_step
from kit.draw.charts import Bars
from kit.draw.scene import Scene
from kit.games.flames_of_war.analysis.odds import light_odds, reserve_odds, survey_odds
from kit.games.flames_of_war.analysis.route import Plan
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.desks.raid_desk import RaidDesk
from kit.games.flames_of_war.drawing.scenes import HAZARD_AREA
from kit.games.flames_of_war.games.raid import Raid
from kit.games.flames_of_war.rules.ratings import Skill
from kit.games.flames_of_war.scenarios.scoring import charted, score
from kit.games.flames_of_war.simulator import studies
from kit.games.flames_of_war.simulator.simulation import (
    FINISHED,
    Row,
    Terms,
    as_set_up,
    or_example,
    play_out,
    plays_on_from,
    run,
    seeds_for,
)
from kit.games.flames_of_war.simulator.studies import Trials
from kit.paper.papers import without
from kit.play.names import listed
from kit.play.odds import Odds, per_cent
from kit.table.table import Side

SEARCH = "Find a fair layout"
QUESTIONS: dict[str, Callable[[Raid, Terms], studies.Trials]] = {
    "Is this raid fair?": lambda raid, terms: {"this raid": (as_set_up(raid), terms)},
    "Who wins from here?": lambda raid, terms: {"this raid": (Raid.from_record(or_example(raid).record()), terms)},
    **{f"Compare {what}": trials for what, trials in studies.QUESTIONS.items()},
    SEARCH: studies.search_trials,
}
ODDS = {"Surveys": "Charted", "Result": "Result", "Light": "When", "Reserves": "Platoons"}  # and what each counts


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


class PlanningDesk(RaidDesk):
    study: Study | None = None
    _shown = ""  # the trial whose losses are on the map
    _studied: State | None = None  # the desk's raid, as it was when the study began
    _opened: Raid | None = None  # one of the study's games, which is looked through beside the desk's own
    _searching = False
    _plan: tuple[int, Plan] | None = None
    _wanted = 4

    def tabs(self) -> dict[str, Callable[[Form], None]]:
        return {"Trials": self._fill_trials, "Route": self._fill_route, "Odds": self._fill_odds, "Play": self.fill_play}

    def scene(self) -> Scene:
        if self.tab == "Trials" and self._opened:
            return self._opened.scene().still()
        if self.tab == "Trials" and self.study:
            name = self._shown if self._shown in self.study.trials else next(iter(self.study.trials))
            raid, losses = self.study.trials[name][0], [spot for row in self.study.rows[name] for spot in row.losses]
            return without(raid.scene(), HAZARD_AREA).still().plus(studies.loss_marks(raid.state.table, losses))
        if self.tab == "Route" and (plan := self._route()):
            return super().scene().plus(plan.marks())
        return super().scene()

    def start(self, game: Raid) -> None:
        """The old raid's results say nothing about the new one."""
        super().start(game)
        self._drop_study()

    def close(self) -> None:
        self._drop_study()
        super().close()

    def _drop_study(self) -> None:
        if self.study:
            self.study.stop()
        self.study = self._opened = None

    def _fill_trials(self, form: Form) -> None:
        if self._opened:
            self._fill_opened(form, self._opened)
            return
        question, study = form.choice("Question", QUESTIONS), self.study
        with form.row():
            games = form.number("Games", 200, step=50)
            if study and study.running:
                form.button("Stop", study.stop, primary=True)
            else:
                form.button("Play them", partial(self._begin, question, games), primary=True)
        if study:
            self._fill_results(form, study)
        else:
            form.say("Automatic players fight whole games on this table, with the same dice for each choice.")
            form.table(((force.name, force.points) for force in self.game.state.forces), ["Force", "Points"])
            form.say("File opens your own table or raid, and Play changes it.")
        form.say(studies.CAVEAT, "faint")

    def _begin(self, question: str, games: int) -> None:
        seeds, self._searching = seeds_for(games, 1), question == SEARCH
        self.study = Study(QUESTIONS[question](self.game, Terms()), seeds, self._progress)
        self._shown, self._studied = "", self.game.state

    def _progress(self) -> None:
        if self.comm is not None:
            self.attempt(bool)

    def _fill_results(self, form: Form, study: Study) -> None:
        rows = study.rows
        done = sum(map(len, rows.values()))
        if study.running:
            form.widget("progress", ipywidgets.IntProgress, max=study.total, value=done)
        form.chart(studies.rates_chart(rows), height=150)
        if self._searching and not study.running and not self._shown:
            self._shown = studies.nearest_even(rows)
        name = (
            form.choice("Show", rows, self._shown, partial(setattr, self, "_shown"))
            if rows.keys() - {"this raid"}
            else "this raid"
        )
        raid, terms = study.trials[name]
        rate = studies.win_rate(rows[name], plays_on_from(raid))
        form.say(study.trouble or str(rate), "strong")
        for status, count in Counter(row.status for row in rows[name] if row.status != FINISHED).most_common(2):
            form.say(f"{count} × {status}", "faint")
        if self.game.state is not self._studied:
            form.say("The desk's raid has changed since. These results, and this map, are of the one before.")
        elif not study.running and name == "this raid" and rate.verdict.startswith(("favours", "leans")):
            form.say("To even it up, ask another question above, or change the forces in Play.")
        with form.row():
            seed = form.number("Game", 1)
            form.button("Open", lambda: self._look_at(play_out(raid, seed, terms)), tip="Step through that game")
            form.button("Use set-up", partial(self._take, raid), tip="Make this the desk's raid")

    def _look_at(self, game: Raid | None) -> None:
        self._opened = game

    def _fill_opened(self, form: Form, game: Raid) -> None:
        end = game.state_at(len(game.steps))
        form.heading(f"Game {game.seed}: {score(charted(end)).result if end.over else 'unfinished'}")
        form.say("This is a simulated game. Your own raid is as you left it, on the Play tab.", "faint")
        with form.row():
            form.button("Back", game.undo, enabled=game.position > 0)
            form.button("On", game.redo, enabled=game.position < len(game.steps))
        form.slider("Its step", game.position, len(game.steps), game.goto)
        with form.row():
            form.button("Back to the results", partial(self._look_at, None), primary=True)
            form.button("Take it over", partial(self._take, game), tip="Make this the desk's raid, and play on")
        form.say(game.state.moment, "strong")
        if game.position:
            fill_step(form, game.steps[game.position - 1])

    def _take(self, raid: Raid) -> None:
        super().start(raid)  # it comes from the study, so that stays
        self._opened, self.tab = None, "Play"

    def _route(self) -> Plan | None:
        state = self.game.state
        if not state.turn or state.over:
            return None
        if not self._plan or self._plan[0] != self._wanted or self._plan[1].state is not state:
            self._plan = self._wanted, self.game.plan(self._wanted)
        return self._plan[1]

    def _fill_route(self, form: Form) -> None:
        if not (plan := self._route()):
            form.say("A route needs raiders on the table.")
            form.button("Set up for me", self.game.set_up, primary=True, enabled=not self.game.state.over)
            return
        form.choice("Bring home", range(1, 7), self._wanted, partial(setattr, self, "_wanted"))
        form.say(f"{plan.prospect}; away about turn {plan.expected_turns:.0f}.", "strong")
        form.table([f"{name}\n{', '.join([*hazards, 'escape'])}"] for name, hazards in plan.orders.items())
        if plan.unreachable:
            form.say(f"There is no way to {listed(plan.unreachable)}.", "strong")
        form.chart(Bars.of("Hazards brought home", plan.count), height=130)
        form.say("If unopposed, with no bogging or change of light. The numbers on the map are turns.", "faint")

    def _fill_odds(self, form: Form) -> None:
        state, subject = self.game.state, form.toggles("odds", ODDS)
        odds: Odds[Any]
        if subject == "Light":
            title, odds = "When dawn or dusk comes", light_odds(5)
        elif subject == "Reserves":
            platoons = sum(not each.independent for each in state.force(Side.DEFENDER).platoons)
            title, odds = (
                "Platoons arrived",
                reserve_odds(form.number("By turn", 3), platoons, rules=state.rules),
            )
        else:
            kinds, skill = (
                [state.table[name].kind for name in state.hazards],
                form.toggles("skill", Skill, Skill.VETERAN),
            )
            with form.row():
                tries = form.number("Teams", 3), form.number("Turns", 1)
            title, odds = (
                "Charted, if each hazard is tried",
                survey_odds(kinds, skill, *tries, rules=state.rules),
            )
            odds = odds.map(lambda count: score(count).result) if subject == "Result" else odds
        form.chart(Bars.of(title, odds), height=170)
        form.table(((outcome, per_cent(chance)) for outcome, chance in odds.items()), [ODDS[subject], "Chance"])
