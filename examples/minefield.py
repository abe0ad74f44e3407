"""Minefield, a whole game in one file: get three trucks to the east edge in as few moves as you can.

In a notebook:  %run ../examples/minefield.py  and then  DashDesk()
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import shapely

from kit import Objection, Piece, Table
from kit import maker as m

TABLE = Table(
    36,
    24,
    pieces=(
        Piece("North field", "mines", shapely.box(9, 11, 13, 24)),
        Piece("South field", "mines", shapely.box(18, 0, 22, 15)),
        Piece("The ridge", "hill", shapely.Point(27, 18).buffer(3.5)),
    ),
)
FINISH = shapely.box(33, 0, 36, 24)

TRUCK = m.Role("truck", fill="blue", line="ink", layer=m.Layer.TOKENS)
WRECK = m.Role("wreck", fill="slate", line="ink", layer=m.Layer.TOKENS)
MINES = m.Role("mines", fill="red", line="red", opacity=0.25, dashed=True)
HOME = m.Role("home", fill="green", opacity=0.25)


class HouseRules(m.Rules):
    speed: float = m.assumed(10.0, "Inches that a truck drives in one move")
    safe: int = m.assumed(3, "The score that gets a truck through a minefield")


@m.checked
class State:
    rules: HouseRules
    trucks: dict[str, m.Point]
    wrecks: tuple[str, ...] = ()
    turn: int = 1

    @property
    def moment(self) -> str:
        return f"Move {self.turn}"

    @property
    def home(self) -> list[str]:
        return [name for name, at in self.trucks.items() if FINISH.intersects(shapely.Point(at))]


@m.checked
class Drive(m.Action[State]):
    """Drive a truck straight to a point, testing for each minefield on the way."""

    truck: str
    to: m.Point

    def resolved(self, state: State) -> "Drive":
        return Drive(m.choose(self.truck, state.trucks, "truck"), self.to)

    def track(self, state: State) -> shapely.LineString:
        return shapely.LineString([state.trucks[self.truck], self.to])

    def objections(self, state: State) -> Iterator[Objection]:
        track, rules = self.track(state), state.rules
        if self.truck in state.wrecks:
            yield Objection("Wrecks", f"{self.truck} is wrecked.")
        if not TABLE.shape.covers(track):
            yield Objection("The table", "That is off the table.", track, firm=True)
        if track.length > rules.speed + 1e-6:
            limit = f'a truck drives {rules.speed:g}"{rules.note("speed")}'
            yield Objection("Speed", f'That is {track.length:.2f}", and {limit}.', track)

    def apply(self, state: State, dice: m.Dice) -> State:
        die = m.at_least(state.rules.safe, state.rules.note("safe"))
        crossed = [piece for piece in TABLE if piece.kind == "mines" and piece.shape.intersects(self.track(state))]
        if all(dice.roll(f"crossing {field.name}", self.truck, die) for field in crossed):
            return replace(state, trucks=state.trucks | {self.truck: self.to}, turn=state.turn + 1)
        return replace(state, wrecks=(*state.wrecks, self.truck), turn=state.turn + 1)

    def describe(self, before: State, after: State) -> str:
        fate = "hits a mine" if after.wrecks != before.wrecks else f'drives {self.track(before).length:.1f}"'
        return f"{self.truck} {fate}."


class Dash(m.Game[State], m.Pictured):
    kind = "minefield"
    state_type = State
    actions = (Drive,)

    def __init__(self, seed: int = 1) -> None:
        super().__init__(State(HouseRules(), {"Able": (2, 18), "Baker": (2, 12), "Charlie": (2, 6)}), seed)

    def scene(self) -> m.Scene:
        marks = [m.Mark(FINISH, HOME), *(m.Mark(piece.shape, MINES, piece.name) for piece in TABLE.pieces[:2])]
        for name, at in self.state.trucks.items():
            role = WRECK if name in self.state.wrecks else TRUCK
            marks.append(m.Mark(shapely.Point(at).buffer(0.7), role, name, key=name, movable=role is TRUCK))
        return m.table_scene(replace(TABLE, pieces=TABLE.pieces[2:])).plus(marks)


class DashDesk(m.Desk[Dash]):
    game_type = Dash

    def new_game(self, seed: int) -> Dash:
        return Dash(seed)

    def scene(self) -> m.Scene:
        return self.game.scene()

    def on_drop(self, drop: m.Gesture) -> None:
        x, y = self.game.state.trucks[drop.key]
        self.do(Drive(drop.key, (x + drop.by[0], y + drop.by[1])))

    def fill_play(self, form: m.Form) -> None:
        state = self.game.state
        form.heading(f"{state.moment}: {len(state.home)} of 3 home")
        form.say("Drag a truck, or send it due east with the chance shown.")
        for name, (x, y) in state.trucks.items():
            if name not in (*state.wrecks, *state.home):
                drive = Drive(name, (min(x + state.rules.speed, 35), y))
                wrecks = self.game.odds(drive, lambda after: after.wrecks)
                form.button(f"{name} east, {float(wrecks.get(state.wrecks, 0)):.0%}", partial(self.do, drive))
