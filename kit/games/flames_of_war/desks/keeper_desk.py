"""The scorekeeper's desk for any mission, which asks only what it can't know."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from html import escape
from itertools import takewhile
from typing import Any

from kit.desk.desk import MaplessDesk, fresh_seed
from kit.desk.form import Form
from kit.desk.tabs import fill_step
from kit.draw.scene import Scene
from kit.games.flames_of_war.battle.mission import Mission, Reserves, Stage
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Command
from kit.games.flames_of_war.combat.by_hand import Casualty, Pin
from kit.games.flames_of_war.desks.force_editor import ForceEditor
from kit.games.flames_of_war.desks.set_up_panel import TIMES, fill_held_back
from kit.games.flames_of_war.desks.turn_panel import ask_for_mission, fill_briefing, fill_score, own_missions
from kit.games.flames_of_war.forces.teams import MOST_TEAMS, Force, Platoon, names_in
from kit.games.flames_of_war.games.battle import Battle
from kit.games.flames_of_war.games.keeper import (
    MODELS,
    USUAL_TEAMS,
    CheckMorale,
    Hold,
    Keeper,
    NameHazards,
    scorekeeper,
)
from kit.games.flames_of_war.games.raid import Raid
from kit.games.flames_of_war.games.siege import Siege
from kit.games.flames_of_war.movement.move import Escape
from kit.games.flames_of_war.rules.hazards import Hazard
from kit.games.flames_of_war.rules.house_rules import Quarter
from kit.games.flames_of_war.rules.ratings import Motivation, Skill
from kit.games.flames_of_war.scenarios import words
from kit.games.flames_of_war.scenarios.deployment import Ambush, RandomDeployment, at_random, in_ambush
from kit.games.flames_of_war.scenarios.forces import Muster
from kit.games.flames_of_war.scenarios.markers import Attempt, chance_of, crew, task_of, to_try
from kit.games.flames_of_war.turn import morale, reserves
from kit.games.flames_of_war.turn.reserves import CallUp
from kit.games.flames_of_war.turn.set_up import ChooseEdge, ChooseTime
from kit.games.flames_of_war.turn.starting import StartTurn
from kit.games.flames_of_war.turn.steps import EndStep, EndTurn
from kit.play.actions import Action
from kit.play.names import counted, listed, unused
from kit.play.odds import per_cent
from kit.table.table import Side

RATINGS = {f"{motivation} {skill}": (motivation, skill) for motivation in Motivation for skill in Skill}
HOLDERS = {"attacker": Side.ATTACKER, "nobody": None, "defender": Side.DEFENDER}
MOST_NEWS = 8  # steps


class KeeperDesk(MaplessDesk[Keeper]):
    game_type = Keeper
    opens = (Battle.kind, Raid.kind, Siege.kind)

    def __init__(self, game: Keeper | None = None) -> None:
        self._uploads = ForceEditor()
        super().__init__(game)

    def new_game(self, seed: int) -> Keeper:
        return scorekeeper("chart-the-unknown", seed=seed)

    def game_from(self, saved: Battle) -> Keeper:
        return scorekeeper(saved, seed=fresh_seed())

    def planned_map(self) -> Scene | None:
        return self.game.scene() if self.game.table.pieces else None

    def fill_new_game(self, form: Form) -> None:
        self.fill_restart(form, partial(self._of, self.game.mission), "the mission and the forces")
        form.say("To keep the score of a game that you planned on a map, open or upload its save above.", "faint")

    def _of(self, chosen: Mission, seed: int) -> Keeper:
        state = self.game.state
        return scorekeeper(chosen, *(state.forces[state.player(side)] for side in Side), rules=state.rules, seed=seed)

    def tabs(self) -> dict[str, Callable[[Form], None]]:
        return {"Play": self.fill_play, "Score": self._fill_score}

    def fill_latest(self, form: Form) -> None:
        """A tap that ends a turn may play several steps, and all of them are news."""
        latest = [step for _, step in self.shown_steps(MOST_NEWS)]
        automatic = list(
            takewhile(lambda step: isinstance(step.action, StartTurn | CallUp | EndStep) and step.turn, latest)
        )
        news = [
            step
            for step in latest[: len(automatic) + 1]
            if step.throws or not isinstance(step.action, EndStep | EndTurn)
        ]
        for step in reversed(news):
            fill_step(form, step)
        if not news:
            super().fill_latest(form)

    def _and_on(self, action: Action[Any]) -> None:
        """Play an action, and then whatever follows from it with no choice."""

        def on() -> None:
            self.do_while(lambda: self.game.due() is not None, lambda: self.game.due() or EndTurn())

        if self.do(action):
            on()
        else:
            self.tray.after_the_roll(on)

    def _button(self, form: Form, label: str, action: Action[Any], primary: bool = True) -> None:
        form.button(label, partial(self._and_on, action), primary=primary)

    def fill_play(self, form: Form) -> None:
        state = self.game.state
        if state.over:
            self._fill_score(form)
        elif state.turn:
            self._fill_turn(form, state)
        else:
            steps = {Stage.FORCES: self._forces, Stage.EDGE: self._edge, Stage.DEPLOYMENT: self._deployment}
            steps.get(state.stage, self._time)(form, state)

    def _fill_score(self, form: Form) -> None:
        fill_score(form, self)
        if form.tick("Show the mission's rules"):
            fill_briefing(form, self.game.state)

    # The set-up

    def _forces(self, form: Form, state: State) -> None:
        def start(chosen: Mission) -> None:
            self.start(self._of(chosen, fresh_seed()))

        choices = {state.mission.name: state.mission} | own_missions()
        form.choice("Mission", choices, state.mission.name, lambda name: start(choices[name]))
        self._button(form, "The table and the forces are ready", EndStep())
        page = form.toggles("set-up page", [*Side, *(["hazards"] if state.hazards else [])])
        if page == "hazards":
            self._hazards(form, [Hazard(each.kind) for each in state.targets if each.name in state.hazards])
        else:
            self._platoons(form, state, Side(page))
        for marker in state.mission.markers:
            form.say(words.marker_rule(state, marker), "faint")
        ask_for_mission(form, "Upload a mission", start)

    def _hazards(self, form: Form, kinds: list[Hazard]) -> None:
        def name(number: int, kind: Hazard) -> None:
            self.do(NameHazards((*kinds[:number], kind, *kinds[number + 1 :])))

        for number, kind in form.in_rows(enumerate(kinds), 2):
            form.choice(str(number + 1), Hazard, kind, partial(name, number))

    def _platoons(self, form: Form, state: State, side: Side) -> None:
        force = state.forces[state.player(side)]

        def muster(new: Force) -> None:
            self.do(Muster(2 if state.player(side) else 1, replace(new, type=force.type)))

        def put(number: int, *platoons: Platoon) -> None:
            muster(replace(force, platoons=(*force.platoons[:number], *platoons, *force.platoons[number + 1 :])))

        for number, platoon in enumerate(force.platoons):
            _fill_platoon(form, platoon, partial(put, number), reserves_of=state.mission.orders(side).reserves)
        name = unused("Platoon", names_in(state.forces))
        form.button("Add a platoon", lambda: put(len(force.platoons), Platoon(name, (MODELS["soft"],) * USUAL_TEAMS)))
        self._uploads.fill_upload(form, force, muster)

    def _edge(self, form: Form, state: State) -> None:
        form.heading(f"Which short edge will the {state.mission.troops(Side.ATTACKER)} leave by?")
        with form.row():
            for edge in state.table.short_edges:
                self._button(form, edge.capitalize(), ChooseEdge(edge))

    def _deployment(self, form: Form, state: State) -> None:
        form.heading("Deploy")
        if at_random(state):
            self._button(form, "Roll for quarters", RandomDeployment())
        else:
            self._button(form, "Everyone is on the table", EndStep())
        if quarters := [(each.name, each.area) for each in state.commands if isinstance(each.area, Quarter)]:
            form.table(quarters)
        for side in Side:
            form.say(state.force(side).name, "strong")
            form.say(" ".join(words.deployment(state, side)))
        if not at_random(state):
            fill_held_back(form, state, self.do)

    def _time(self, form: Form, state: State) -> None:
        form.heading("When does the attack come?")
        for time, meaning in TIMES.items():
            self._button(form, f"{time.capitalize()}. {meaning}", ChooseTime(time), primary=False)

    # The turns

    def _fill_turn(self, form: Form, state: State) -> None:
        last = f"Turn {state.turn} of {state.mission.turn_limit}. " if state.mission.turn_limit else ""
        light = "Night" if state.night else "Daylight"
        form.banner(state.turn, state.force(state.side).name, f"{last}{light}. {words.standing(state)}")
        if action := self.game.due():
            self._button(form, "Roll and start the turn", action)
        elif state.arrivals:
            form.say(f"{counted(state.arrivals, 'platoon')} to come from reserve. Which?", "strong")
            for platoon in reserves.next_up(state):
                self._button(form, f"Call up {platoon.name}", self.game.call_up(platoon.name))
        else:
            self._button(form, "End turn", EndTurn())
            self._fill_moves(form, state)

    def _fill_moves(self, form: Form, state: State) -> None:
        if due := morale.checks_due(state):
            tests = (f"{each.name} {state.rules.test('motivation_test', each.motivation).legend}" for each in due)
            self.action_button(form, f"Check morale: {listed(tests)}", CheckMorale())
        for platoon in in_ambush(state):
            self.action_button(form, f"Spring {platoon} from ambush", Ambush(platoon))
        self._fill_markers(form, state)
        for side in (state.side, state.side.enemy):
            if platoons := state.platoons(side):
                form.say(state.force(side).name, "faint")
            for platoon in platoons:
                self._fill_losses(form, state, state.command(platoon))
        for line in _reminders(state):
            form.say(line, "faint")

    def _fill_markers(self, form: Form, state: State) -> None:
        for target in (each for each in state.targets if not task_of(state, each).tried):
            present = next(name for name, side in HOLDERS.items() if side is target.holder)
            form.say(f"Who holds {target.name}?")
            form.toggles(
                target.name, HOLDERS, present, partial(lambda name, who: self.do(Hold(name, HOLDERS[who])), target.name)
            )
        left = to_try(state, state.side)
        teams = {stand.platoon: stand for stand in reversed(crew(state, left[0]) if left else [])}
        if not teams:
            return
        verb = task_of(state, left[0]).word
        form.say(f"Which platoon has a team that tries to {verb}? Tap once for each team.")
        stand = teams[form.toggles("crew", reversed(teams))]
        for target in form.in_rows(left, 2):
            chance = per_cent(chance_of(state, target, [stand]))
            self.action_button(form, f"{target.name}, {chance}", Attempt(target.name, stand.name))

    def _fill_losses(self, form: Form, state: State, command: Command) -> None:
        teams, name = state.members(command.name), command.name
        with form.row():
            form.html(f'<p class="zz-counter"><span>{escape(name)}</span> <b>{len(teams)}</b></p>')
            self.action_button(form, "Loss", Casualty(teams[-1].name), tip=f"{name} loses a team")
            self.action_button(form, "Pin", Pin(name), enabled=not command.pinned, tip=f"{name} is pinned down")
            if state.way_out(command.side):
                away = f"{name} escapes by the {state.way_out(command.side)} edge"
                self.action_button(form, "Off", Escape(name), enabled=command.side is state.side, tip=away)


def _fill_platoon(form: Form, platoon: Platoon, put: Callable[..., None], reserves_of: Reserves | None) -> None:
    """`put` takes the changed platoon, or nothing if it is to go."""

    def resize(more: int) -> None:
        teams = platoon.teams[:-1] if more < 0 else (*platoon.teams, platoon.teams[-1])
        put(*[replace(platoon, teams=teams)] if teams else ())

    def rate(rating: str) -> None:
        put(replace(platoon, motivation=RATINGS[rating][0], skill=RATINGS[rating][1]))

    with form.row():
        form.entry("", platoon.name, lambda name: put(replace(platoon, name=name)))
        form.choice("", RATINGS, f"{platoon.motivation} {platoon.skill}", rate)
    with form.row():
        form.counter("Teams", len(platoon.teams), resize, MOST_TEAMS)
        if reserves_of and reserves_of.armour_last:
            present = list(MODELS)[reserves.armour_rank(platoon)]
            form.choice(
                "", MODELS, present, lambda sort: put(replace(platoon, teams=(MODELS[sort],) * len(platoon.teams)))
            )


def _reminders(state: State) -> list[str]:
    """What the scorekeeper leaves to the players in each turn."""
    rules, show = state.rules, words.showing(state)
    lines = ["Free bogged vehicles and remount crews. Then move, shoot and assault, and enter each loss here."]
    if waiting := reserves.in_reserve(state):
        lines.append(f"Still in reserve: {listed(each.name for each in waiting)}.")
    if state.night:
        sight = f"a platoon sees a die times {show(rules.night_sight)}{rules.note('night_sight')}"
        move = f"no move is over {show(rules.night_move)}{rules.note('night_move')}"
        lines.append(f"At night {move}, every team is Concealed, and {sight}.")
    if state.way_out(state.side):
        lines.append(
            f"Off is for an escape by the {state.way_out(state.side)} edge, and never in a turn At the Double."
        )
    return lines
