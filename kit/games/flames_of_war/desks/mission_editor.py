"""The table designer's Mission tab: a form for each part of a mission, with its areas and markers on the map."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import permutations
from typing import Any

import shapely

from kit.desk.desk import Desk
from kit.desk.form import Fields, Form, Put
from kit.draw.marks import Layer, Mark, Role
from kit.games.flames_of_war.battle.mission import (
    LAST_STAGES,
    MARKERS,
    MOST_MARKERS,
    Budget,
    Event,
    Exit,
    Find,
    Marker,
    Mission,
    Region,
    ReserveEdge,
    Reserves,
    Result,
    SideOrders,
    Test,
    Time,
    Winner,
)
from kit.games.flames_of_war.design.plan import Design, SetMission
from kit.games.flames_of_war.desks.turn_panel import ask_for_mission, fill_own_rules, offer_mission, own_missions
from kit.games.flames_of_war.drawing.scenes import area_marks, escape_band
from kit.games.flames_of_war.movement.areas import deployment_areas
from kit.games.flames_of_war.rules.house_rules import inch
from kit.games.flames_of_war.scenarios import words
from kit.games.flames_of_war.scenarios.checks import mission_faults
from kit.games.flames_of_war.scenarios.events import event_in_words
from kit.games.flames_of_war.scenarios.objectives import objectives_of
from kit.games.flames_of_war.scenarios.vocabulary import Count, Effect, Task
from kit.play.checked import Point
from kit.play.names import listed, unused
from kit.play.objections import Illegal, impossible
from kit.table.geometry.shapes import carried, nearest_point
from kit.table.table import Edge, Side, Table

PAGES = ("mission", "sides", "markers", "events", "results")
SPOT = Role("marker", fill="amber", line="ink", layer=Layer.TOKENS, inline=True)
SPOT_KEY = "\nspot "
BLANK = Mission(
    "My mission",
    turn_limit=8,
    attacker=SideOrders(deploy=Region(edge=Edge.WEST, depth=12)),
    defender=SideOrders(deploy=Region(edge=Edge.EAST, depth=12)),
    markers=(Marker("Objective"),),
    results=(
        Result("The attacker holds the field", Winner.ATTACKER, at_least=1),
        Result("The defender holds the field", Winner.DEFENDER),
    ),
)
BY_LOSSES = ((6, 1), (5, 2), (4, 3))
NEW_ROWS = {
    "markers": Marker("Marker"),
    "events": Event(3, text="Something happens."),
    "results": Result("A result", Winner.ATTACKER, at_least=1),
}


class MissionEditor:
    """`play` opens a game of the mission, and with True asks at once whether it is fair."""

    def __init__(self, desk: Desk[Design], play: Callable[[bool], None]) -> None:
        self._desk, self._play, self.page = desk, play, PAGES[0]
        self._open = dict.fromkeys(NEW_ROWS, 0)
        self.boxing: Put | None = None  # takes the box that is being drawn
        self.dropping = False

    @property
    def _mission(self) -> Mission | None:
        return self._desk.game.state.mission

    def _set(self, mission: Mission | None) -> object:
        return self._desk.do(SetMission(mission))

    def fill(self, form: Form) -> None:
        if (written := self._mission) is None:
            form.say("Write a mission for this table, and Zerzura will enforce it, play it and say whether it is fair.")
            self._fill_start(form)
            return
        faults = [why for _, why in mission_faults(written, self._desk.game.table)]
        with form.row():
            form.button("Play it", partial(self._play, False), primary=True, enabled=not faults)
            form.button("Is it fair?", partial(self._play, True), enabled=not faults)
        for why in faults[:2]:
            form.say(why, "strong")
        fields = Fields(form, written, self._set)
        page = form.toggles("mission page", PAGES, self.page, self._turn_to)
        if page == "mission":
            more = form.toggles("mission part", ("basics", "more")) == "more"
            (self._fill_more if more else self._fill_mission)(fields)
        elif page == "sides":
            self._fill_side(fields.of(form.toggles("mission side", Side)))
        elif row := self._pick_row(fields, page):
            {"markers": self._fill_marker, "events": _fill_event, "results": self._fill_result}[page](row)

    def _turn_to(self, page: str) -> None:
        self.page, self.boxing, self.dropping = page, None, False

    def _fill_start(self, form: Form) -> None:
        table = self._desk.game.table
        size = table.width / inch(table.unit), table.depth / inch(table.unit)
        starts = {"a blank page": _blank(table)} | own_missions()
        start = starts[form.choice("Start from", starts)]
        with form.row():
            form.button(
                "Start this mission", lambda: self._set(replace(start, table_size=size)), primary=not self._mission
            )
            ask_for_mission(form, "Upload", self._set)

    def _fill_mission(self, fields: Fields) -> None:
        form = fields.form
        fields.entry("Name", "name")
        fields.paragraphs("Briefing", "briefing")
        with form.row():
            fields.choice("Time", "time", Time)
            fields.number("Turns", "turn_limit")
        fields.choice("First turn", "first_turn", Side)
        with form.row():
            fields.tick("A fort", "fort")
            fields.tick("Roll off", "roll_off")
            has_budget = fields.tick("Points", "points", Budget(700), None)
        if has_budget:
            with form.row():
                fields.of("points").number("Up to", "most", 50)
                fields.of("points").number("Defender ×", "defender", 0.25)
        offer_mission(form, "Download it", fields.part)
        form.heading("Start again")
        self._fill_start(form)

    def _fill_more(self, fields: Fields) -> None:
        form, written = fields.form, fields.part
        fields.entry("Called", "called")
        fields.entry("Source", "source")
        steps = [stage for stage in written.stages if stage in LAST_STAGES]
        if steps[1:]:
            orders = {", ".join(order): order for order in permutations(steps)}
            form.choice("Set-up", orders, ", ".join(steps), lambda name: fields.setter("set_up")(orders[name]))
        fields.tick("A winner's points fall with its losses", "points_by_losses", BY_LOSSES, ())
        for lost, pair in enumerate(rows := written.points_by_losses):
            put = partial(_put_row, fields.setter("points_by_losses"), rows, lost)
            _fill_points(form, (f"{lost} lost", "Loser"), pair, put)
        ours = self._desk.game.state.rules.model_dump(mode="json", exclude_defaults=True, exclude={"for_chart"})
        with form.row():
            take = partial(fields.setter("rules"), written.rules | ours)
            form.button("Take the Rules tab's changes", take, enabled=written.rules | ours != written.rules)
            if written.rules:
                form.button("Drop them", partial(fields.setter("rules"), {}))
        if written.rules:
            form.say(f"It has its own {listed([key.replace('_', ' ') for key in written.rules])}.", "faint")
        fill_own_rules(form, written)

    def _fill_side(self, fields: Fields) -> None:
        form = fields.form
        self._fill_region(fields, "Deploys", "deploy", {"in its drawn areas": None, "at random": Region(random=True)})
        with form.row():
            has_reserves = fields.tick("Reserves", "reserves", Reserves(), None)
            fields.tick("Dug in", "dug_in")
            fields.tick("Can break", "company_morale")
        if has_reserves:
            reserves = fields.of("reserves")
            with form.row():
                reserves.number("Share", "share", 0.25)
                reserves.number("From turn", "from_turn")
            reserves.choice("Arrive", "edge", ReserveEdge)
        with form.row():
            fields.choice("Exit", "exit", Exit, "none")
            fields.number("Ambush", "ambush")
        fields.paragraphs("Orders", "briefing")

    def _fill_region(self, fields: Fields, label: str, key: str, own: dict[str, Region | None]) -> None:
        form, region, put = fields.form, getattr(fields.part, key), fields.setter(key)
        drawn = {f"in {piece.name}": Region(drawn=piece.name) for piece in deployment_areas(self._desk.game.table)}
        ways = own | {f"along the {edge} edge": Region(edge=edge, depth=12) for edge in Edge} | drawn
        bare = region and (Region(edge=region.edge, depth=12) if region.edge else replace(region, margin=0))
        present = next(
            (name for name, way in ways.items() if way == bare),
            f"in {region.drawn}" if region and region.drawn else "in a box",
        )
        form.choice(label, {**ways, present: region}, present, lambda name: put(ways.get(name, region)))
        with form.row():
            if region and region.edge:
                along = ("Depth", "depth") if region.from_centre is None else ("From centre", "from_centre")
                fields.of(key).number(*along)
            form.button("Drag on the map…" if self.boxing else "Draw a box", partial(self._draw_box, put))

    def _draw_box(self, put: Put) -> None:
        self.boxing, self.dropping = None if self.boxing else put, False

    def _pick_row(self, fields: Fields, key: str) -> Fields | None:
        """The chosen one of a list of rows, after the controls that add, remove and reorder them."""
        form, rows, put = fields.form, getattr(fields.part, key), fields.setter(key)
        number = self._open[key] = max(min(self._open[key], len(rows) - 1), 0)
        names = [f"{n}. {f'Turn {row.turn}' if key == 'events' else row.name}" for n, row in enumerate(rows, 1)]

        def arranged(opened: int, *new: Any) -> None:
            if put(new):
                self._open[key] = opened

        def add() -> None:
            new: Any = NEW_ROWS[key]
            if isinstance(new, Marker):
                new = replace(new, name=unused(new.name, (row.name for row in rows)))
            arranged(*(0, new, *rows) if key == "results" else (len(rows), *rows, new))

        if rows:
            form.choice("", names, names[number], lambda name: self._open.update({key: names.index(name)}))
        with form.row():
            form.button("Add", add)
            form.button("Remove", partial(arranged, number, *rows[:number], *rows[number + 1 :]), enabled=bool(rows))
            if key == "results" and number + 1 < len(rows):
                form.button(
                    "Move down",
                    partial(arranged, number + 1, *rows[:number], rows[number + 1], rows[number], *rows[number + 2 :]),
                )
        return Fields(form, rows[number], partial(_put_row, put, rows, number)) if rows else None

    def _fill_marker(self, fields: Fields) -> None:
        form, marker = fields.form, fields.part
        fields.entry("Name", "name")
        with form.row():
            fields.choice("To", "action", Task.known)
            fields.choice("By", "by", Side, "either")
        tried = Task.named(marker.action).tried
        with form.row():
            fields.number("Count", "count")
            fields.number("Worth", "worth")
        if not tried:
            fields.number("Held within", "within")
        else:
            fields.choice("Test", "test", Test)
            with form.row():
                fields.tick("Must escape", "must_escape")
                fields.tick("Are hazards", "hazards")
        self._fill_region(fields, "Placed", "area", {"anywhere": Region()})
        with form.row():
            form.tick("Click to drop them", self.dropping, self._drop_mode)
            if marker.at:
                form.button("Pick them up", partial(fields.setter("at"), ()))
        if tried and not marker.hazards:
            _fill_finds(fields)

    def _drop_mode(self, on: bool) -> None:
        self.boxing, self.dropping = None, on

    def _fill_result(self, fields: Fields) -> None:
        form, row, written = fields.form, fields.part, self._mission or BLANK
        fields.entry("Name", "name")
        fields.choice("Winner", "winner", Winner)
        fields.choice("Counts", "count", Count.known)
        fields.number("At least", "at_least")
        fields.choice("Counted for", "of", Side, "the winner")
        if row.count == MARKERS and written.markers[1:]:
            fields.choice("Only", "marker", (each.name for each in written.markers), "any marker")
        fields.tick("Ends the game as that side starts a turn", "at_once")
        if fields.tick("Gives victory points", "points", (4, 3) if row.victor is Side.ATTACKER else (3, 4), None):
            _fill_points(form, ("Attacker", "Defender"), row.points or (0, 0), fields.setter("points"))
        with suppress(Illegal):  # it names a marker that has gone, which is among the faults
            form.say(f"{words.condition(written, row)}. The first result that applies is the one that counts.", "faint")

    # On the map

    def marks(self) -> Iterator[Mark]:
        table, scale = self._desk.game.table, inch(self._desk.game.table.unit)
        if written := self._mission:
            yield from area_marks(written, table, markers=True)
            exits = (written.orders(side).exit for side in Side)
            yield from (escape_band(table, Edge(way)) for way in exits if way and way is not Exit.CHOSEN)
            for sort, marker in enumerate(written.markers):
                for number, (x, y) in enumerate(marker.at):
                    spot = shapely.Point(x * scale, y * scale).buffer(scale, quad_segs=5)
                    key = f"{SPOT_KEY}{sort} {number}"
                    yield Mark(spot, SPOT, str(number + 1), f"{marker.name} {number + 1}", key=key, movable=True)

    def _inches(self, point: Point) -> Point:
        """To the nearest half, and on the table."""
        table = self._desk.game.table
        x, y = (round(2 * each / inch(table.unit)) / 2 for each in nearest_point(table.shape, point))
        return x, y

    def sketched(self, points: Sequence[Point]) -> None:
        if put := self.boxing:
            west, south, east, north = shapely.MultiPoint([self._inches(point) for point in points]).bounds
            if west == east or south == north:
                raise impossible("Areas", "Drag from one corner of the area to the opposite one.")
            self.boxing = None
            put(Region(box=(west, south, east, north)))

    def _with_spots(self, sort: int, change: Callable[[list[Point]], list[Point]]) -> None:
        if (written := self._mission) and written.markers[sort:]:
            marker = written.markers[sort]
            at = change(list(marker.at))
            marker = replace(marker, at=tuple(at), count=max(len(at), marker.count - (len(at) < len(marker.at))))
            self._set(replace(written, markers=(*written.markers[:sort], marker, *written.markers[sort + 1 :])))

    def clicked(self, at: Point) -> None:
        self._with_spots(self._open["markers"], lambda spots: [*spots, self._inches(at)])

    def spot_moved(self, key: str, by: Point | None) -> None:
        """Slide one of a marker's places or, with None, take it off."""
        sort, number = map(int, key.removeprefix(SPOT_KEY).split())
        scale = inch(self._desk.game.table.unit)

        def change(spots: list[Point]) -> list[Point]:
            moved = [self._inches(carried((x * scale, y * scale), by)) for x, y in spots[number : number + 1] if by]
            return [*spots[:number], *moved, *spots[number + 1 :]]

        self._with_spots(sort, change)


def _blank(table: Table) -> Mission:
    """A start that uses whatever areas and objectives are drawn on a table."""
    drawn = {f"{side}.deploy": None for side in Side if deployment_areas(table, side)}
    return BLANK.amended({**drawn, "markers.Objective.count": min(len(objectives_of(table)) or 1, MOST_MARKERS)})


def _put_row(put: Put, rows: Sequence[Any], number: int, row: Any) -> object:
    return put((*rows[:number], row, *rows[number + 1 :]))


def _fill_points(form: Form, labels: tuple[str, str], pair: tuple[int, int], put: Put) -> None:
    with form.row():
        for number, label in enumerate(labels):
            form.number(label, pair[number], partial(_put_row, put, pair, number))


def _fill_finds(fields: Fields) -> None:
    """A row for each face of the die."""
    form, finds = fields.form, fields.part.finds
    if not fields.tick(
        "Roll on a table of its own", "finds", (Find("Nothing", (1, 2), 0), Find("A find", (3, 4, 5, 6))), ()
    ):
        return
    faces = {face: (find.name, find.worth) for find in finds for face in find.on}

    def put(face: int, name: str, worth: int) -> object:
        rows = faces | {face: (name, worth)}
        on = {row: tuple(each for each in sorted(rows) if rows[each] == row) for row in rows.values()}
        return fields.setter("finds")(tuple(Find(name, each, worth) for (name, worth), each in on.items()))

    for face, (name, worth) in sorted(faces.items()):
        with form.row():
            form.entry(str(face), name, partial(put, face, worth=worth))
            form.number("Worth", worth, partial(put, face, name))


def _fill_event(fields: Fields) -> None:
    with fields.form.row():
        fields.number("Turn", "turn")
        fields.form.number("Until", fields.part.until or fields.part.turn, fields.setter("until"))
    fields.choice("Side", "side", Side)
    fields.choice("Effect", "effect", Effect.known, "none")
    fields.entry("Says", "text")
    fields.form.say(f"As the {fields.part.side} starts that turn: {event_in_words(fields.part)}", "faint")
