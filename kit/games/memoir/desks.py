"""The desk for a battle, with its Play, Day, Board and Odds tabs, and the desk for the dial alone."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from kit.desk.desk import Desk, MaplessDesk, fresh_seed
from kit.desk.form import Form
from kit.desk.live_map import Gesture
from kit.draw.charts import Bars
from kit.draw.scene import Scene
from kit.files.disk import file_name, guest
from kit.games.memoir.actions import (
    MOST_TERRAIN,
    AirCheck,
    EndTurn,
    Losses,
    Medal,
    Move,
    Place,
    Remove,
    Rotate,
    SetTime,
    air_dice,
)
from kit.games.memoir.artwork import key_of
from kit.games.memoir.battle import Battle, Dial, example, scorekeeper
from kit.games.memoir.board import (
    Board,
    example_board,
    find,
    piece_at,
    read_scenario,
    scenario_from_bytes,
    scenario_to_bytes,
)
from kit.games.memoir.day import CYCLES, Cycle, survival
from kit.games.memoir.drawing import TOKEN_KEY, battle_scene, piece_of, provenance, step_at, token_centre
from kit.games.memoir.fire import Firer
from kit.games.memoir.house_rules import CHART, TimeOfDay
from kit.games.memoir.m44 import LARGEST
from kit.games.memoir.odds import LATER, Forecast, Wait
from kit.games.memoir.pieces import SLOTS, TILES, Arm, BoardFace, BoardType, Piece, Side, Slot, Tile, Unit, threatens
from kit.games.memoir.state import State
from kit.play.actions import AmendRules
from kit.play.checked import Point
from kit.play.names import counted, listed, unused
from kit.play.objections import BadFile, impossible
from kit.play.odds import per_cent
from kit.table.geometry.hexes import Hex
from kit.table.geometry.shapes import carried


class BattleDesk(Desk[Battle]):
    game_type = Battle

    # What the player is looking at, and how the next click is meant.
    board_view = odds_view = ""
    horizon = 12
    step = 0  # of the chart, in its editor
    brush = ""  # the piece that a click places while editing
    entering: Side | None = None  # whose plane the next click brings on
    firing: Hex | None = None
    target: Hex | None = None

    def new_game(self, seed: int) -> Battle:
        return example(seed)

    def battle_on(self, board: Board, seed: int) -> Battle:
        """A new battle on a board, with the same cycle and house rules."""
        return Battle(board, cycle=self.game.state.cycle, rules=self.game.state.rules, seed=seed)

    def open_scenario(self, board: Board) -> None:
        self.start(self.battle_on(board, fresh_seed()))
        self.tab = "Board"  # where its briefing is
        self.tray.tell(f"Opened {board.name}. Day sets the starting time; then go to Play.")

    def start(self, game: Battle) -> None:
        super().start(game)
        self.firing = self.target = self.entering = None

    def fill_new_game(self, form: Form) -> None:
        boards: dict[str, Callable[[], Board]] = {
            "This scenario again": lambda: self.game.state_at(0).board,
            "The example": example_board,
        }
        blanks = {f"Empty {each}": each for each in BoardType}
        chosen = form.choice("Start on", [*boards, *blanks])
        board = partial(Board, blanks[chosen], form.choice("Face", BoardFace)) if chosen in blanks else boards[chosen]
        self.fill_restart(form, lambda seed: self.battle_on(board(), seed), "the cycle and house rules")
        form.say("The Board tab opens and writes .m44 scenarios.", "faint")

    def tabs(self) -> dict[str, Callable[[Form], None]]:
        fills = {"Play": fill_play, "Day": fill_day, "Board": fill_board, "Odds": fill_odds}
        return {name: partial(fill, desk=self) for name, fill in fills.items()}

    @property
    def editing(self) -> bool:
        return self.tab == "Board" and self.board_view == EDIT

    @property
    def firer(self) -> Unit | None:
        """The unit or plane that is picked for play."""
        return self.game.board.units.get(self.firing) if self.firing and self.tab in ("", "Play") else None

    def chosen_piece(self) -> Piece | None:
        return piece_of(self.game.board, self.selected)

    def scene(self) -> Scene:
        if self.tab == "Day":
            return self.game.tracker()
        if self.tab == "Odds" and self.odds_view != FIREPOWER:
            return self.game.forecast(self.horizon).scene()
        firer = Firer.at(self.game.state, self.firer.at) if self.firer and not self.firer.flies else None
        return battle_scene(self.game.state, firer, self.target, self.editing)

    def pick(self, piece: Piece | None) -> None:
        self.selected, self.target = key_of(piece) if piece else "", None
        self.firing = piece.at if isinstance(piece, Unit) else None

    def on_click(self, click: Gesture) -> None:
        at = self.game.board.grid.hex_at(click.at) if click.at else None
        if self.editing:
            self._edit(at, click.key)
        elif self.tab == "Day" and click.at:
            self.step = step_at(self.game.state.day, click.at[1])
        elif self.tab in ("", "Play"):
            self._aim(at)

    def on_delete(self, gesture: Gesture) -> None:
        if (piece := self.chosen_piece()) and (self.editing or piece is self.firer):
            self.do(Remove(piece.at, slot=piece.slot))

    def on_drop(self, drop: Gesture) -> None:
        state = self.game.state
        if drop.key == TOKEN_KEY:
            self.selected = ""
            step = step_at(state.day, carried(token_centre(state), drop.by)[1])
            if step != state.token.step:
                self.do(SetTime(state.day.chart[step].name))
        elif (piece := piece_of(state.board, drop.key)) and drop.turn:
            # Q and E turn by much less than a hex's side, and should still turn it.
            self.do(Rotate(piece.at, round(drop.turn / 60) or (1 if drop.turn > 0 else -1), slot=piece.slot))
        elif piece:
            to = self._hex_at(carried(state.board.grid.centre(piece.at), drop.by))
            moved = to != piece.at and self.do(Move(piece.at, to, slot=piece.slot))
            self.pick(piece_at(self.game.board, to if moved else piece.at, piece.slot))

    def _hex_at(self, point: Point) -> Hex:
        if at := self.game.board.grid.hex_at(point):
            return at
        raise impossible("Off the board", "That is off the board. To take a piece off, click it and press Take off.")

    def _edit(self, at: Hex | None, key: str) -> None:
        if at and self.brush:
            if self.do(Place(self.brush, at)):
                self.pick(find(self.game.board, at, SLOTS.get(self.brush, Slot.UNIT)))
        else:
            self.pick(piece_of(self.game.board, key))

    def _aim(self, at: Hex | None) -> None:
        """A click picks a unit, and then a hex to look at. Another on the same place picks or drops what is there."""
        firer, clicked = self.firer, find(self.game.board, at)
        self.tray.refuse(())
        if at and self.entering:
            side, self.entering = self.entering, None
            self.do(Place(f"{side.adjective} plane", at))
            self.pick(find(self.game.board, at))
        elif not firer or firer.flies or at in (None, self.target):
            self.pick(clicked)
        elif isinstance(clicked, Unit) and not threatens(clicked, firer):
            self.pick(None if clicked is firer else clicked)
        else:
            self.selected, self.target = key_of(firer), at


class DialDesk(MaplessDesk[Dial]):
    game_type = Dial

    def new_game(self, seed: int) -> Dial:
        return scorekeeper(seed=seed)

    def fill_new_game(self, form: Form) -> None:
        state = self.game.state
        again = partial(scorekeeper, cycle=state.cycle, rules=state.rules)
        self.fill_restart(form, lambda seed: again(seed=seed), "the cycle and house rules")

    def tabs(self) -> dict[str, Callable[[Form], None]]:
        return {"Play": self.fill_play, "Planes": partial(_air_check, desk=self), "Day": partial(_cycle, desk=self)}

    def fill_play(self, form: Form) -> None:
        state = self.game.state
        _banner(form, state)
        form.track((time.visibility for time in state.day.chart), state.token.step)
        form.table(state.light.rulings().items())
        coming = state.day.next_turn(state.token).map(lambda token: f"{token.time.name}, {token.time.visibility}")
        odds = (time if chance == 1 else f"{time} ({per_cent(chance)})" for time, chance in coming.items())
        form.say(f"Next turn: {'; '.join(odds)}.", "faint")
        fill_end_turn(form, self)
        for side, medals in zip(Side, state.medals, strict=True):
            form.counter(f"{side.adjective} medals", medals, partial(self._award, side))

    def _award(self, side: Side, count: int) -> None:
        self.do(Medal(side, count))


def _banner(form: Form, state: State) -> None:
    visibility = state.light.visibility
    form.banner(visibility, state.moment, f"Visibility {visibility}. {provenance(state.day)}.")


def fill_play(form: Form, desk: BattleDesk) -> None:
    state, unit = desk.game.state, desk.firer
    _banner(form, state)
    fill_end_turn(form, desk)
    desk.entering = desk.entering if state.light.planes_enter else None
    form.table(state.light.rulings().items())
    if state.planes and not state.light.planes_stay:
        form.say("It is too dark for the planes on the board. Click each, and fly it home.", "strong")
    if unit and unit.flies:
        form.heading(f"{unit} at {unit.at}")
        fill_air_check(form, desk, unit.at)
        desk.action_button(form, "Fly home", Remove(unit.at), tip="It leaves the board, for no medal")
    elif unit:
        _unit(form, desk, unit)
    elif not desk.entering:
        form.say("Click a unit to see where it can fire, or to enter its losses. Drag it to move it.")
    if state.light.planes_enter:
        _planes(form, desk)
    form.say(f"Medals for units and planes: Allies {state.medals.allies}, Axis {state.medals.axis}.", "faint")


def fill_end_turn(form: Form, desk: Desk[Any]) -> None:
    state = desk.game.state
    count = state.day.dice_due(state.token)
    label = f"End turn: roll {counted(count, 'die', 'dice')}" if count else "End turn"
    desk.action_button(form, label, EndTurn(), primary=True, tip="Once both players have played")


def fill_air_check(form: Form, desk: Desk[Any], at: Hex | None) -> None:
    """The odds and the roll for a plane in a hex, or for one that is only on the players' own board."""
    state = desk.game.state
    if not state.light.planes_stay:
        form.say("No plane may be up in this light.", "faint")
        return
    with form.row():
        terrain = form.choice("Terrain value", range(MOST_TERRAIN + 1))
        enemies = None if at else form.choice("Enemies", range(7))
    check = AirCheck(at, terrain=terrain, enemies=enemies)
    dice = air_dice(check, state)
    risk = per_cent(1 - survival(dice.total(), state.rules))
    parts = listed(f"{count} for {what}" if len(dice) > 1 else f"for {what}" for what, count in dice.items())
    note = state.rules.note("air_check_downs", "air_check_dice")
    form.say(f"{counted(dice.total(), 'die', 'dice')}{f', {parts}' if parts else ''}: {risk} to be downed{note}.")
    desk.action_button(form, "Roll the Air Check", check)


def _planes(form: Form, desk: BattleDesk) -> None:
    if desk.entering:
        form.say(f"Click the hex where the {desk.entering.adjective} plane enters.", "strong")
        form.button("Cancel", partial(setattr, desk, "entering", None))
        return
    with form.row():
        for side in Side:
            form.button(
                f"{side.adjective} plane enters", partial(setattr, desk, "entering", side), tip="Then click its hex"
            )


def _unit(form: Form, desk: BattleDesk, unit: Unit) -> None:
    rules, field = desk.game.state.rules, desk.game.field_of_fire(unit.at)
    form.say(f"{unit.title} at {unit.at}, {counted(rules.figures_of(unit), 'figure')}", "strong")
    with form.row():
        desk.action_button(form, "Lose a figure", Losses(unit.at))
        desk.action_button(form, "Add one", Losses(unit.at, -1))
        desk.action_button(form, "Take off", Remove(unit.at), tip="For no medal")
    if desk.target and desk.target != unit.at:
        _target(form, desk, unit, desk.target)
    elif any(rules.battle_dice(unit)):
        dark = f", and darkness denies it {len(field.dark)}" if field.dark else ""
        form.say(
            f"It can fire on {counted(len(field.dice), 'hex', 'hexes')}{dark}. Click a hex to see why, or why not."
        )
    else:
        form.say(f"It has no battle dice{rules.note('dice_vehicle')}. Click a hex to see the line.")


def _target(form: Form, desk: BattleDesk, unit: Unit, at: Hex) -> None:
    firer = Firer.at(desk.game.state, unit.at)
    objections, enemy = firer.objections(at), firer.target(at)
    for objection in objections:
        form.objection(objection)
    if not objections:
        odds = f": {per_cent(firer.hits(at).chance(bool))} to hit{firer.rules.note('hit_by')}" if enemy else ""
        form.say(f"{firer.shot(at)}{odds}." + ("" if firer.needs_sight else " It needs no line of sight."))
    if enemy:
        label = f"Target loses a figure ({firer.rules.figures_of(enemy)} left)"
        desk.action_button(form, label, Losses(at), tip=f"The {enemy}. Click it again to pick it.")


ABOUT = {
    Cycle.FIXED: "The token climbs a step when its turns are up, and wraps from top to bottom.",
    Cycle.RANDOM: "A step marked with stars lasts that many turns. From any other, each star on four dice is a step.",
    Cycle.NIGHT: "Each star adds a hex of visibility, until it is day.",
    Cycle.REVERSED: "Each star takes a hex of visibility, until it is night.",
}


def fill_day(form: Form, desk: BattleDesk) -> None:
    fill_end_turn(form, desk)
    views = {"Set up": _cycle, "Edit the chart": _chart, "Air Check": _air_check}
    views[form.toggles("day", views)](form, desk)


def _cycle(form: Form, desk: Desk[Any]) -> None:
    state, cycles = desk.game.state, {name: cycle for cycle, name in CYCLES.items()}
    form.choice("Cycle", cycles, CYCLES[state.cycle], lambda name: desk.do(SetTime(cycle=cycles[name])))
    form.say(ABOUT[state.cycle], "faint")
    times = [time.name for time in state.day.chart]
    form.choice("Time", times, state.token.time.name, lambda name: desk.do(SetTime(name)))
    for step, time in enumerate(state.day.chart):
        if time.timed:
            form.number(f"{time.name} lasts", time.turns, partial(_change, desk, step, "turns"))
    if state.rules.chart_is_assumed and not state.cycle.official:
        editor = "with Edit the chart" if isinstance(desk, BattleDesk) else "on the Rules tab"
        form.say(
            "Most of the printed chart is lost: only five names, Night's 1 and Afternoon's 6 are known. "
            f"If you have it, put ours right {editor}.",
            "faint",
        )


def _air_check(form: Form, desk: Desk[Any]) -> None:
    form.say("For a plane on your own board: give its hex's terrain value and the enemy units next to it.", "faint")
    fill_air_check(form, desk, None)


def _chart(form: Form, desk: BattleDesk) -> None:
    state = desk.game.state
    if state.cycle.official:
        form.say("The official night rules don't use the chart. Choose another cycle to edit it.")
        return
    chart = state.rules.chart
    desk.step = step = min(desk.step, len(chart) - 1)
    time, names = chart[step], [each.name for each in chart]
    form.choice("Editing", names[::-1], time.name, lambda name: setattr(desk, "step", names.index(name)))
    form.entry("Name", time.name, partial(_change, desk, step, "name"))
    with form.row():
        form.number("Visibility", time.visibility, partial(_change, desk, step, "visibility"))
        form.number("Turns", time.turns, partial(_change, desk, step, "turns"))
    form.tick("Lasts its turns in the Random Cycle too", time.timed, partial(_change, desk, step, "timed"))
    others, new = [*chart[:step], *chart[step + 1 :]], TimeOfDay(unused("New step", names), time.visibility)
    with form.row():
        form.button("Add above", partial(_insert, desk, chart, step + 1, new))
        form.button("Up", partial(_insert, desk, others, step + 1, time), enabled=step < len(others))
        form.button("Down", partial(_insert, desk, others, step - 1, time), enabled=step > 0)
        form.button("Remove", partial(_amend, desk, others), enabled=bool(others))
    form.button("Back to the usual chart", partial(_amend, desk, CHART), enabled=chart != CHART)
    form.say("Click a step to edit it. The Rules tab keeps your chart as a TOML file, for other games.", "faint")


def _amend(desk: Desk[Any], chart: Sequence[TimeOfDay]) -> bool:
    return desk.do(AmendRules({"chart": chart}))


def _insert(desk: BattleDesk, chart: Sequence[TimeOfDay], step: int, time: TimeOfDay) -> None:
    if _amend(desk, [*chart[:step], time, *chart[step:]]):
        desk.step = step


def _change(desk: Desk[Any], step: int, part: str, value: Any) -> None:
    chart = list(desk.game.state.rules.chart)
    chart[step] = chart[step]._replace(**{part: value})
    _amend(desk, chart)


MOST_LISTED = 40
NIGHT_OPTIONS = {"night_visibility_rules": CYCLES[Cycle.NIGHT], "night_visibility_reverse_rule": CYCLES[Cycle.REVERSED]}
HEADINGS = {"historical": "Background", "description": "Briefing", "victory": "Victory", "rules": "Special rules"}
EDIT = "Edit the board"


def fill_board(form: Form, desk: BattleDesk) -> None:
    form.toggles("board", ("Scenario", EDIT), desk.board_view, partial(setattr, desk, "board_view"))
    (_edit if desk.editing else _scenario)(form, desk)


def _scenario(form: Form, desk: BattleDesk) -> None:
    board = desk.game.board
    with form.row():
        form.upload(
            "Upload .m44", lambda *file: desk.open_scenario(scenario_from_bytes(*file)), ".m44,.json,.txt", LARGEST
        )
        form.download("Download .m44", lambda: (f"{file_name(board.name)}.m44", scenario_to_bytes(board)))
    if not guest():
        path = form.entry("Path", hint="or a file on this computer")
        form.button("Open that path", lambda: desk.open_scenario(_read(path)))
    form.heading(board.name)
    form.say(f"{board.type.capitalize()} board, {board.face} face.", "faint")
    if not board.units:
        form.say(f"It has no units yet. “{EDIT}” places them.", "strong")
    for option, rules in NIGHT_OPTIONS.items():
        if board.document.asks_for(option):
            form.say(f"It was written for “{rules}”, which the Day tab has.", "strong")
    if board.unknown:
        form.say("Unknown here, so kept and drawn plainly:", "strong")
        form.table((piece.name, piece.slot, piece.at) for piece in board.unknown[:MOST_LISTED])
        more = f"And {len(board.unknown) - MOST_LISTED} more. " if len(board.unknown) > MOST_LISTED else ""
        form.say(f"{more}Such a tile blocks sight only if the house rule “also block” names it.", "faint")
    briefing = board.briefing(form.choice("Language", board.languages) if board.languages[1:] else None)
    for part in dict.fromkeys([*HEADINGS, *briefing]):
        if part in briefing and part != "name":
            form.say(HEADINGS.get(part, part.capitalize()), "strong")
            for paragraph in briefing[part].splitlines():
                form.say(paragraph)


def _read(typed: str) -> Board:
    # Windows copies a path with quotes round it.
    if path := typed.strip().strip("\"'"):
        return read_scenario(Path(path))
    raise BadFile("Type the scenario's path first, or use Upload.")


def _edit(form: Form, desk: BattleDesk) -> None:
    tool = form.toggles("tool", ["Move", "Terrain", "Works", "Units"])
    if tool == "Move":
        desk.brush = ""
        form.say("Drag any tile or unit to move it. Click one to turn it or take it off.")
    elif tool == "Units":
        side = form.toggles("side", [side.adjective for side in Side])
        desk.brush = f"{side} {form.choice('Arm', Arm)}"
    else:
        kinds = [kind for kind, names in TILES.items() if (SLOTS[names[0]] is Slot.TERRAIN) == (tool == "Terrain")]
        desk.brush = form.choice("Tile", TILES[form.choice("Kind", kinds)])
    if desk.brush:
        form.say("Click a hex to place it there.")
    if piece := desk.chosen_piece():
        form.say(f"The {piece} at {piece.at}", "strong")
        with form.row():
            form.button("Turn", partial(desk.do, Rotate(piece.at, slot=piece.slot)), enabled=isinstance(piece, Tile))
            desk.action_button(form, "Take off", Remove(piece.at, slot=piece.slot))
    form.say("For an empty board of any size and face, see New game in the File tab.", "faint")


HORIZONS = (3, 6, 12, 18, 24, 36)
MEASURES = {
    "Hexes covered": ("cover", "Each unit's dice, added up over every hex that it can fire on."),
    "Dice on target": ("dice", "Each unit's dice for its best shot at an enemy."),
    "Hits": ("hits", "The average hits from each unit's best shot."),
}
FIREPOWER = "Firepower"


def fill_odds(form: Form, desk: BattleDesk) -> None:
    views = {"Light": _light, "Planes": _plane_odds, FIREPOWER: _firepower}
    views[form.toggles("odds", views, desk.odds_view, partial(setattr, desk, "odds_view"))](form, desk)


def _light(form: Form, desk: BattleDesk) -> None:
    forecast = _forecast(form, desk)
    _wait(form, "dark", forecast.until_dark)
    _wait(form, "full daylight", forecast.until_daylight)


def _wait(form: Form, what: str, odds: Wait) -> None:
    likeliest = max(odds, key=odds.__getitem__)
    if likeliest == 0:
        form.say(f"It is {what} now.")
    elif odds.get(LATER) == 1:
        form.say(f"It won't be {what} in this many turns.")
    else:
        when = (
            f"won't be {what} so soon" if likeliest == LATER else f"will be {what} in {counted(int(likeliest), 'turn')}"
        )
        form.say(f"It {when}." if len(odds) == 1 else f"Most likely it {when} ({per_cent(odds[likeliest])}).")
        form.chart(Bars.of(f"Turns until {what}", odds), 140)


def _plane_odds(form: Form, desk: BattleDesk) -> None:
    forecast = _forecast(form, desk)
    if not desk.game.light.planes_stay:
        form.say("No plane may be up in this light.")
        return
    dice = form.choice("Air Check dice by day", range(9), 1)
    form.chart(forecast.plane_chart(dice), 200)
    note = desk.game.state.rules.note("air_check_downs")
    form.say(f"For a plane that is up now, and takes one Air Check on each later turn{note}.", "faint")


def _firepower(form: Form, desk: BattleDesk) -> None:
    firepower = desk.game.firepower()
    measure, meaning = MEASURES[form.choice("Measure", MEASURES)]
    form.chart(firepower.chart(measure), 150)
    form.say(f"{meaning} Units are where they stand, and the dice are after terrain.", "faint")
    turns = form.choice("Who gains over so many turns", HORIZONS, 6)
    rows = [
        (start, allies, axis, f"{gains.capitalize()} +{swing}%" if gains in list(Side) else "")
        for start, allies, axis, gains, swing in firepower.by_start(turns, measure).itertuples()
    ]
    form.table(rows, ["Start", "Allies", "Axis", "Gains"])
    form.say("Average firepower a turn. A gain is in a side's share of it, against endless daylight.", "faint")


def _forecast(form: Form, desk: BattleDesk) -> Forecast:
    return desk.game.forecast(form.choice("Turns ahead", HORIZONS, desk.horizon, partial(setattr, desk, "horizon")))
