"""The desk for a raid: what its gestures mean, and what its Play and Score tabs say at each step."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from math import prod
from typing import TYPE_CHECKING, Literal

import shapely

from kit.desk.desk import fresh_seed
from kit.desk.form import Form
from kit.desk.live_map import Gesture
from kit.draw.scene import Scene
from kit.draw.terrain import piece_and_part, piece_key
from kit.games.flames_of_war.analysis.odds import luck_report
from kit.games.flames_of_war.battle.mission import Stage, TimeOfDay
from kit.games.flames_of_war.battle.state import Phase, State
from kit.games.flames_of_war.battle.troops import Stand
from kit.games.flames_of_war.combat.assault import Assault
from kit.games.flames_of_war.desks.battle_desk import BattleDesk
from kit.games.flames_of_war.desks.orders_panel import (
    fill_endings,
    fill_forces,
    fill_grip,
    fill_moves,
    fill_phase,
    fill_post,
    fill_ratings,
    fill_transports,
    table_line,
)
from kit.games.flames_of_war.desks.solo import Solo
from kit.games.flames_of_war.drawing.overlays import sight_of
from kit.games.flames_of_war.drawing.scenes import EDGE_KEY, battle_scene
from kit.games.flames_of_war.forces.teams import Force, ForceType
from kit.games.flames_of_war.games.example_raid import GARRISON, RAIDERS, example, example_table
from kit.games.flames_of_war.games.raid import Raid
from kit.games.flames_of_war.movement.move import Move
from kit.games.flames_of_war.rules.hazards import Finding, Hazard, findings_of
from kit.games.flames_of_war.rules.house_rules import key_for
from kit.games.flames_of_war.scenarios.charting import Chart, Enter, charts_for, one_attempt, surveyors
from kit.games.flames_of_war.scenarios.deployment import ChooseEdge, Garrison, RandomDeployment
from kit.games.flames_of_war.scenarios.forces import (
    MOST_POINTS,
    DeclarePoints,
    Muster,
    RollOff,
    must_roll_off,
    points_allowed,
)
from kit.games.flames_of_war.scenarios.hazards import (
    MISSION_HAZARDS,
    Define,
    PlaceHazard,
    PlaceTerrain,
    Remove,
    Shift,
    placer,
    spare_hazards,
)
from kit.games.flames_of_war.scenarios.scoring import VICTORY_POINTS, charted, credits, score
from kit.games.flames_of_war.terrain.stock import STOCK, stock_piece
from kit.games.flames_of_war.turn import reserves
from kit.games.flames_of_war.turn.steps import ChooseTime, EndStep, EndTurn
from kit.play.actions import AmendRules
from kit.play.names import counted
from kit.play.odds import per_cent
from kit.table.table import Edge, Side, Table
from kit.table.units import Unit

TABLES: dict[str, Callable[[], Table]] = {
    "The example, 6 × 4 ft": example_table,
    "The example, 180 × 120 cm": lambda: example_table("cm"),
    "Bare, 6 × 4 ft": lambda: Table(72, 48),
    "Bare, 180 × 120 cm": lambda: Table(180, 120, Unit.CM),
}


class RaidDesk(BattleDesk[Raid]):
    game_type = Raid
    sight_label = "Show sight"

    # How the next gesture is meant, as set in the panel.
    kind: str = Hazard.WADI
    scale = 1.0
    adding = False

    @cached_property
    def solo(self) -> Solo:
        return Solo(self.game, self.tray, self._autosave.path.with_suffix(".opponent"))

    def attempt(self, deed: Callable[[], object]) -> None:
        """Also, when the player's action hands the turn to the automatic side, that side plays it."""

        def answered() -> None:
            start, latest = self.game.state_at(0), self.game.steps[-1:]
            deed()
            played = self.game.state_at(0) is start and all(self.game.steps[-1] is not step for step in latest)
            if played and self.game.steps:
                self.double = self.double and not isinstance(self.game.steps[-1].action, Move | EndTurn)
                self.solo.reply()

        super().attempt(answered)

    def new_game(self, seed: int) -> Raid:
        return example(seed)

    def game_from(self, saved: Table, seed: int = 0, forces: tuple[Force, Force] | None = None) -> Raid:
        state = self.game.state
        return Raid(saved, forces or state.forces, rules=state.rules, seed=seed or fresh_seed())

    def fill_new_game(self, form: Form) -> None:
        tables = {"This one": lambda: self.game.state.table} | TABLES
        table = tables[form.choice("Table", tables)]
        forces = {"These": None, "The example's": (RAIDERS, GARRISON)}
        chosen = forces[form.choice("Forces", forces)]
        self.fill_restart(form, lambda seed: self.game_from(table(), seed, chosen), "the house rules")

    def tabs(self) -> dict[str, Callable[[Form], None]]:
        return {"Play": self.fill_play, "Score": lambda form: fill_score(form, self.game)}

    def fill_play(self, form: Form) -> None:
        if self.game.state.over:
            fill_score(form, self.game)
        else:
            (_set_up if self.game.state.phase is Phase.SET_UP else _battle)(form, self)

    def scene(self) -> Scene:
        state, teams = self.game.state, self.chosen_teams()
        scene = battle_scene(state, self.together, teams[0].platoon if teams else "", self.level)
        sight = sight_of(state, teams[0]) if teams and self.seeing else []
        return scene.plus([*self.solo.marks(), *sight])

    @property
    def shows_reach(self) -> bool:
        return not self.seeing

    def muster(self, side: Side, force: Force) -> object:
        """The old force's type has already decided who attacks, so that stays."""
        state = self.game.state
        return self.do(Muster(2 if state.player(side) else 1, replace(force, type=state.force(side).type)))

    def force_heading(self, side: Side) -> str:
        force = self.game.state.force(side)
        return f"{force.name}: {force.points} of {points_allowed(self.game.state, side)} points"

    def assault(self, platoon: str, target: str) -> Assault:
        """Two players each choose whether to fight on; against the automatic one, it is fought straight through."""
        return Assault(platoon, target, blow_by_blow=self.solo.side is None)

    def chosen_piece(self) -> str:
        """The selected piece, or the one whose gap or building is selected."""
        name = piece_and_part(self.selected)[0]
        return name if name in self.game.state.table else ""

    @property
    def placing(self) -> bool:
        """Whether a click on the table places a piece."""
        state = self.game.state
        return state.at(Stage.HAZARDS) and (self.adding or len(state.hazards) < MISSION_HAZARDS)

    def on_click(self, click: Gesture) -> None:
        state = self.game.state
        super().on_click(click)
        if state.at(Stage.EDGE) and click.key.startswith(EDGE_KEY):
            self.selected = ""
            self.do(ChooseEdge(Edge(click.key.removeprefix(EDGE_KEY))))
        elif self.placing and click.at and not click.key:
            piece = stock_piece(state.table, self.kind, click.at, scale=self.scale)
            place = PlaceHazard if len(state.hazards) < MISSION_HAZARDS else PlaceTerrain
            if self.do(place(piece)):
                self.selected, self.adding = piece_key(piece.name), False

    def on_delete(self, gesture: Gesture) -> None:
        if self.game.state.at(Stage.HAZARDS) and self.chosen_piece():
            self.do(Remove(self.chosen_piece()))

    def on_drop(self, drop: Gesture) -> None:
        """A drop on an uncharted hazard brings each team up to its edge: by hand that would take a pixel's aim."""
        state, (piece, part) = self.game.state, piece_and_part(drop.key)
        order = Shift(piece, drop.by, turn=drop.turn or 0, part=part) if piece else self.order(drop)
        for name in state.uncharted:
            if isinstance(order, Move) and drop.at and shapely.intersects_xy(state.table[name].shape, *drop.at):
                order = replace(order, to=name)
        self.do(order)


if TYPE_CHECKING:
    from kit.games.flames_of_war.desks.raid_desk import RaidDesk

SIZES = {"small": 0.7, "usual": 1.0, "large": 1.3}
TIMES = {
    TimeOfDay.DAYLIGHT: "Light all game.",
    TimeOfDay.DAWN: "Dark until morning breaks, from turn 3.",
    TimeOfDay.DUSK: "Light until night falls, from turn 3.",
    TimeOfDay.DARKNESS: "Dark all game.",
}


def _set_up(form: Form, desk: RaidDesk) -> None:
    state = desk.game.state

    def do_for_me(*stages: Stage) -> None:
        desk.do_while(lambda: desk.game.state.at(*stages), desk.game.suggestion)

    with form.row():
        form.button("Do this step for me", partial(do_for_me, state.stage))
        form.button("Set up all for me", partial(do_for_me, *Stage), tip="Straight to turn 1, choosing at random")
    form.heading(f"Set-up {state.mission.stages.index(state.stage) + 1} of {len(state.mission.stages)}: {state.stage}")
    STEPS[state.stage](form, desk, state)


def _raid(form: Form, desk: RaidDesk, state: State) -> None:
    form.say("A raiding force attacks and a garrison defends. Two of a kind roll off.")
    _player(form, desk, 1)
    _player(form, desk, 2)
    label = "Roll off, at even odds" if must_roll_off(state) else "Decide who attacks"
    desk.action_button(form, label, RollOff(), primary=True)


def _player(form: Form, desk: RaidDesk, player: Literal[1, 2]) -> None:
    force = desk.game.state.forces[player - 1]

    def muster(new: Force) -> object:
        return desk.do(Muster(player, new))

    form.entry(f"Player {player}", force.name, lambda name: muster(replace(force, name=name)))
    form.toggles("type", ForceType, force.type, lambda kind: muster(replace(force, type=kind)))
    desk.editor.fill_upload(form, force, muster)


def _points(form: Form, desk: RaidDesk, state: State) -> None:
    raiders = state.force(Side.ATTACKER)
    form.say(f"{raiders.name} may take up to {MOST_POINTS} points, but the defender gets twice as many.")
    points = form.number("Points", min(raiders.points, MOST_POINTS) or 500, step=10)
    form.button("Declare these points", lambda: desk.do(DeclarePoints(points)), primary=True)


def _forces(form: Form, desk: RaidDesk, state: State) -> None:
    desk.action_button(form, "Both forces are ready", EndStep(), primary=True)
    fill_forces(form, desk)


def _hazards(form: Form, desk: RaidDesk, state: State) -> None:
    down = len(state.hazards)
    if down < MISSION_HAZARDS:
        form.say(f"The {placer(state)} places hazard {down + 1} of 6. Choose one, then click in the green area.")
    else:
        form.say("All six hazards are down. Drag any piece, gap or building to adjust it.")
        desk.action_button(form, "The table is ready", EndStep(), primary=True)
        form.tick("Add more terrain with a click", desk.adding, partial(setattr, desk, "adding"))
    if desk.placing:
        kinds = list(Hazard) if down < MISSION_HAZARDS else list(STOCK)
        desk.kind = form.choice("Kind", kinds, desk.kind, partial(setattr, desk, "kind"))
        desk.scale = SIZES[form.toggles("size", SIZES, "usual")]
    if piece := desk.chosen_piece():
        _chosen_piece(form, desk, state, piece)
    if down:
        form.button("Take the hazards off", lambda: all(desk.do(Remove(name)) for name in state.hazards))


def _chosen_piece(form: Form, desk: RaidDesk, state: State, piece: str) -> None:
    if piece in spare_hazards(state):
        finding = state.finding(piece)
        options = [*([] if finding else ["not yet defined"]), *findings_of(state.table[piece].kind)]
        form.say(
            f"{piece} is a spare hazard and scores nothing. Choose what it is, or leave it to a roll.",
            "faint",
        )
        form.choice("Result", options, finding, lambda choice: desk.do(Define(piece, Finding(choice))))
    desk.action_button(form, f"Take {piece} off", Remove(piece))


def _edge(form: Form, desk: RaidDesk, state: State) -> None:
    form.say("Only platoons that get away score. Which short edge will the raiders leave by?")
    with form.row():
        for edge in state.table.short_edges:
            desk.action_button(form, edge.capitalize(), ChooseEdge(edge), primary=True)


def _deployment(form: Form, desk: RaidDesk, state: State) -> None:
    if state.fort and not state.on_table(Side.DEFENDER):
        label, allowed = "House rule: a platoon starts in the fort", state.rules.fort_garrison
        form.tick(label, allowed, lambda ticked: desk.do(AmendRules({"fort_garrison": ticked})))
        for garrison in (Garrison(platoon.name) for platoon in state.force(Side.DEFENDER).platoons):
            if not desk.game.objections(garrison):
                desk.action_button(form, f"Start {garrison.platoon} in the fort", garrison)
    if not state.on_table(Side.ATTACKER):
        form.say("A die picks a table quarter for each raiding platoon; on 5 or 6 its owner chooses.")
        desk.action_button(form, "Roll for quarters", RandomDeployment(), primary=True)
        form.say(table_line(state.rules.die("faces_deployment")).capitalize(), "faint")
        if state.fort and form.tick("Some troops are fort specialists"):
            platoons = {each.name: each.platoon for each in state.commands}
            fill_ratings(form, state, platoons[form.choice("Platoon", platoons)], desk.do)
        return
    form.say("Drag each platoon where you want it in its quarter. Keep Independent teams near a platoon.")
    fill_grip(form, desk)
    desk.action_button(form, "The raiders are ready", EndStep(), primary=True)
    if teams := desk.chosen_teams():
        fill_post(form, desk, teams)
        fill_transports(form, desk)


def _time(form: Form, desk: RaidDesk, state: State) -> None:
    rules = state.rules
    time = form.toggles("time", TimeOfDay)
    form.say(TIMES[time])
    night = f"every team is Concealed, and no move is over {state.show(rules.night_move * state.inch)}"
    form.say(f"In the dark {night}{rules.note('night_move')}.", "faint")
    desk.action_button(form, "Begin the raid", ChooseTime(time), primary=True)


STEPS: dict[Stage, Callable[[Form, RaidDesk, State], None]] = {
    Stage.RAID: _raid,
    Stage.POINTS: _points,
    Stage.FORCES: _forces,
    Stage.HAZARDS: _hazards,
    Stage.EDGE: _edge,
    Stage.DEPLOYMENT: _deployment,
    Stage.TIME: _time,
}


def _battle(form: Form, desk: RaidDesk) -> None:
    state, teams = desk.game.state, desk.chosen_teams()
    form.heading(f"Turn {state.turn}: {state.force(state.side).name}")
    count = charted(state, if_escaped=True)
    light = "night" if state.night else "daylight"
    form.say(
        f"{state.phase.capitalize()}, {light}. If they escaped now: {count} charted, {score(count).result}.",
        "faint",
    )
    if state.phase is Phase.RESERVES:
        _reserves(form, desk, state)
    elif state.phase is Phase.MOVEMENT:
        _movement(form, desk, state, teams)
    else:
        fill_phase(form, desk)
    desk.solo.fill(form, desk.do)


def _reserves(form: Form, desk: RaidDesk, state: State) -> None:
    if not state.arrivals:
        form.say("Drag the arrivals along their entry area, if you like. Then they move on from there.")
        fill_grip(form, desk)
        if desk.chosen_teams():
            fill_transports(form, desk)
        desk.action_button(form, "On to movement", EndStep(), primary=True)
        return
    form.say(f"{counted(state.arrivals, 'platoon')} to arrive. Unarmoured platoons come first and tanks last.")
    waiting = [each.name for each in reserves.in_reserve(state, independent=True)]
    company = tuple(name for name in waiting if form.tick(f"With {name}", True))
    for platoon in reserves.next_up(state):
        desk.action_button(form, f"Call up {platoon.name}", reserves.CallUp(platoon.name, company), primary=True)
    form.say(f"Entry: {table_line(state.rules.die('faces_entry'))}", "faint")


def _charting(form: Form, desk: RaidDesk, state: State) -> bool:
    """A button for each platoon that can chart each hazard; whether there is any."""
    crews: dict[tuple[str, str | None], list[Stand]] = {}
    for name in state.uncharted:
        for stand in surveyors(state, name):
            crews.setdefault((name, charts_for(state, stand)), []).append(stand)
    for (name, platoon), crew in crews.items():
        kind, rivals = state.table[name].kind, sum(hazard == name for hazard, _ in crews) > 1
        failure = prod(one_attempt(kind, state.platoon_of(each).skill, state.rules).get(None, 0) for each in crew)
        label, table = (
            f"Chart {name} with {platoon}" if rivals else f"Chart {name}",
            state.rules.die(key_for("faces", kind)),
        )
        chart = Chart(name, platoon)
        desk.action_button(form, f"{label}, {per_cent(1 - failure)}", chart, primary=True, tip=table_line(table))
        if len(crews) == 1:
            form.say(f"Then {table_line(table)}", "faint")
    return bool(crews)


def _movement(form: Form, desk: RaidDesk, state: State, teams: list[Stand]) -> None:
    raiding = state.side is Side.ATTACKER
    ready = _charting(form, desk, state) if raiding else False
    if teams and teams[0].side is state.side:
        _orders(form, desk, state, teams)
    elif not state.on_table(state.side):
        form.say("The defender has nothing on the table yet.")
    elif raiding and state.uncharted:
        form.say("Drag a platoon to move it. Drop it on a hazard to pull up at the edge, and chart it next turn.")
    elif raiding:
        form.say(f"Drag a platoon to move it, and off the {state.escape_edge} edge to escape.")
    else:
        form.say("Drag a platoon to move it.")
    fill_endings(form, desk, primary=not ready)


def _orders(form: Form, desk: RaidDesk, state: State, teams: list[Stand]) -> None:
    who = desk.selected
    fill_post(form, desk, teams)
    if state.command(teams[0].platoon).area:
        form.say("Drag them where you want them, near the buildings.", "faint")
        return
    fill_moves(form, desk, teams)
    for name in state.uncharted if state.rules.enter_uncharted else ():
        if not desk.game.objections(Enter(name, who)):
            desk.action_button(form, f"Drive into {name} uncharted", Enter(name, who))


def fill_score(form: Form, raid: Raid) -> None:
    state = raid.state
    safe, hoped = charted(state), charted(state, if_escaped=True)
    if state.over:
        result = score(safe)
        form.heading(f"{result.result.capitalize()} for {state.force(Side.ATTACKER).name}")
        form.say(f"{safe} charted and brought home. Attacker {result.attacker}, defender {result.defender}.")
        form.say("Print has the battle report, and File a new game.", "faint")
    else:
        form.say(f"If they escaped now: {hoped} charted, {score(hoped)}.", "strong")
        form.say(f"Brought home so far: {safe}.")
    rows = (
        (
            f"{each.hazard}\n{each.found}",
            f"{each.charted_by or '–'}\n{each.status}",
            each.worth if each.charted_by else "",
        )
        for each in credits(state)
    )
    form.table(rows, ["Hazard", "Charted by", "Worth"])
    form.table(((each.name, _fates(state, each.name)) for each in state.commands), ["Platoon", "Teams"])
    victory = (
        (
            f"{'▶ ' if count == max(hoped, 1) else ''}{count if count > 1 else '0 or 1'}",
            row.result,
            f"{row.attacker}–{row.defender}",
        )
        for count, row in VICTORY_POINTS.items()
        if count
    )
    form.table(victory, ["Charted", "Result", "Points"])
    if lines := luck_report(raid.steps[: raid.position], state):
        luck = (
            (
                f"{each.side}, {each.rolls}",
                f"{each.passed} of {each.dice}\n{each.verdict}",
                f"{each.expected}\n{each.low} to {each.high}",
            )
            for each in lines
        )
        form.table(luck, ["Luck", "Passed", "Expected"])
        form.say("Fair dice fall in the range at least nine times in ten, so expect the odd line outside it.", "faint")


def _fates(state: State, platoon: str) -> str:
    fates = Counter(stand.fate for stand in state.members(platoon, None))
    return ", ".join(f"{count} {fate}" for fate, count in fates.items())
