"""What a game has to put on paper, as data for the printer and the battle report."""

import importlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from math import dist
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

import shapely

from kit.draw.marks import Mark, Role
from kit.draw.scene import Scene
from kit.play.dice import Throw
from kit.play.game import GAMES, Game
from kit.play.history import Record
from kit.play.house_rules import Rules, Standing, in_words
from kit.play.names import choose, counted
from kit.play.objections import impossible
from kit.table.design.design import Design
from kit.table.geometry.shapes import straightened
from kit.table.table import Piece, Table, terrain_of

G = TypeVar("G", bound=Game[Any])

_PAPERS: dict[str, type["Papers[Any]"]] = {}


@dataclass(frozen=True)
class Section:
    """A heading over some paragraphs and then a table; any of them may be missing. All of it is plain text."""

    heading: str
    paragraphs: Sequence[str] = ()
    header: Sequence[str] = ()
    rows: Sequence[Sequence[object]] = ()


class Marker(NamedTuple):
    """A counter to cut out, with its title on a band of one of the palette's colours."""

    title: str
    lines: Sequence[str] = ()
    colour: str = "sand"


class Line(NamedTuple):
    """A line of the log, which is known once its reader has seen so many steps."""

    step: int
    when: str
    what: str
    throws: Sequence[Throw] = ()
    overruled: Sequence[str] = ()
    undone: bool = False


class Papers(Generic[G]):
    """The papers of any game that has a `scene`. For more, subclass it with the game's `kind` in its `papers` module.

    A `side` is one of `sides`, and gets only what it knows; None gets only what both know. A game with secrets
    lists those who know more than that in `insiders`, with its umpire.
    """

    kind: ClassVar[str]
    sides: ClassVar[tuple[str, ...]] = ()
    insiders: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "kind" in vars(cls):
            _PAPERS[cls.kind] = cls

    def __init__(self, game: G) -> None:
        self.game = game

    @property
    def title(self) -> str:
        return type(self.game).__name__

    @property
    def subtitle(self) -> str:
        """Who is fighting, or where, as far as both sides know."""
        return ""

    @property
    def table(self) -> Table | None:
        """The terrain to lay out by tape measure, if the game has any."""
        table = getattr(self.game.state, "table", None)
        return table if isinstance(table, Table) else None

    @property
    def has_map(self) -> bool:
        """A game that is only kept score of may have none, and so no set-up sheet."""
        return hasattr(self.game, "scene")

    def notes(self) -> list[Section]:
        """The title and notes that a player has given the table, which both sides may read."""
        if self.table is None or not (self.table.title or self.table.notes):
            return []
        if not self.table.notes:  # a heading needs something under it
            return [Section("The table", [self.table.title])]
        return [Section(self.table.title or "Notes", self.table.notes.splitlines())]

    def reader(self, side: object) -> str:
        """The side or the umpire that a player has named."""
        if not (readers := self.insiders or self.sides):
            raise impossible("Sides", f"{self.title} has no sides. Leave the side out.")
        return choose(side, readers, "side")

    def moment(self, side: str | None = None) -> str:
        return str(self.game.state.moment)

    def scene(self, side: str | None = None) -> Scene:
        scene: Scene = self.game.scene()  # type: ignore[attr-defined]
        return scene

    def areas(self) -> list[Mark]:
        """What the set-up sheet's map shades besides the table's pieces, such as where each side deploys."""
        return []

    def set_up(self) -> list[Section]:
        """What the set-up sheet says besides its measurements."""
        return []

    def briefing(self, side: str) -> list[Section]:
        return []

    def army_cards(self, side: str) -> list[Section]:
        return []

    def packing_list(self) -> list[Section]:
        """What to bring: by default the terrain, each piece with its length and breadth."""
        if self.table is None or not (terrain := sorted(terrain_of(self.table), key=lambda piece: piece.kind)):
            return []
        sign = self.table.unit.sign

        def size(piece: Piece) -> str:
            length, breadth = _length_and_breadth(piece)
            return f"{length:.0f} × {breadth:.0f}{sign}" if breadth > 0.95 else f"{length:.0f}{sign} long"

        rows = [(f"☐ {piece.kind.capitalize()}", piece.name, size(piece)) for piece in terrain]
        table = f"The table is {self.table.width:g} × {self.table.depth:g}{sign}."
        return [Section("Terrain", [table], ("Bring", "For", "About"), rows)]

    def record_sheet(self) -> list[Section]:
        """Boxes to tick and fill in, for playing with no screen."""
        return []

    def reference(self) -> list[Section]:
        """The rule tables, as the house rules in force make them."""
        header = ("rule", "value", "standing", "meaning")
        return [Section("House rules", header=header, rows=self.game.state.rules.rows())]

    def markers(self) -> list[Marker]:
        return []

    def log(self, side: str | None = None) -> list[Line]:
        game = self._known(side)
        played, later = game.steps[: game.position], game.steps[game.position :]
        lines = [Line(n, *step.entry, step.throws, step.overruled) for n, step in enumerate(played, 1)]
        lines += [Line(each.position, each.when, each.what, each.throws, undone=True) for each in game.undone]
        if seen := sum(len(step.throws) for step in later):
            lines.append(Line(game.position, game.state.moment, f"{counted(seen, 'later roll')}.", undone=True))
        return sorted(lines, key=lambda line: line.step)

    def score(self, side: str | None = None) -> list[Section]:
        """How the game stands."""
        return []

    def history(self, side: str | None = None) -> dict[int, Self]:
        """The papers at the start and after each step of the side's log, but for any that an old save can't tell."""
        return {step: self._still(state) for step, state in self._known(side).history().items()}

    def _known(self, side: str | None) -> G:
        return self.game.known_to(side or "onlooker")

    def _still(self, state: Any) -> Self:
        """The papers of one moment, with no history."""
        return type(self)(self.game.from_record(Record(self.game.seed, state, (), 0, state)))


def without(scene: Scene, *guides: Role) -> Scene:
    """A scene without the marks that have these roles' names."""
    names = {role.name for role in guides}
    return replace(scene, marks=tuple(mark for mark in scene.marks if mark.role.name not in names))


def papers_of(game: Game[Any]) -> Papers[Any]:
    """A game's papers. Those of the kit's own games are imported only now, from `papers` in the game's folder."""
    match GAMES[game.kind].__module__.split("."):
        case ["kit", "games", folder, *_]:
            importlib.import_module(f"kit.games.{folder}.papers")
    return _PAPERS.get(game.kind, Papers)(game)


Row = tuple[str, Sequence[object]]
"""The key of the house rule that some cells come from, and the cells."""


def rule_table(rules: Rules, heading: str, header: Sequence[str], rows: Iterable[Row], *paragraphs: str) -> Section:
    """A table with "(assumed)" or "(house rule)" on each row that it is true of, or on the heading if of all."""
    noted = [(rules.note(key), cells) for key, cells in rows]
    if len(notes := {note for note, _ in noted}) == 1:
        return Section(heading + notes.pop(), paragraphs, header, [tuple(cells) for _, cells in noted])
    return Section(heading, paragraphs, header, [(f"{first}{note}", *rest) for note, (first, *rest) in noted])


def rulings(rules: Rules, keys: str, say: Callable[[Any], str] = in_words) -> list[Row]:
    """A row for each of some house rules, with spaces between their keys: what it means, and its value."""
    return [(key, (type(rules).model_fields[key].description, say(getattr(rules, key)))) for key in keys.split()]


def distances(rules: Rules, show: Callable[[float], str], **words: str) -> list[Row]:
    """A row for each of some distances, in the card's own words, as a rule's meaning may name another unit."""
    return [(key, (label, show(getattr(rules, key)))) for key, label in words.items()]


def score(needed: int) -> str:
    """A score as the rulebooks print it.

    >>> score(4), score(6), score(7)
    ('4+', '6', 'never')
    """
    return {6: "6", 7: "never"}.get(needed, f"{needed}+")


def changes(rules: Rules, *paragraphs: str) -> list[Section]:
    """Every value that the players have changed, whether or not another table shows it."""
    rows = [
        (key.replace("_", " ").capitalize(), meaning, value)
        for key, value, standing, meaning in rules.rows()
        if standing is Standing.HOUSE_RULE
    ]
    return [Section("House rules in force", paragraphs, ("House rule", "Meaning", "Now"), rows)] if rows else []


STANDINGS = Section(
    "",
    [
        "What is marked (assumed) is a guess that no rule sheet confirms; a house rule is a value that the players "
        "have changed. The rest comes from the sheet or from public play aids, and your rulebook has the last word."
    ],
)


D = TypeVar("D", bound=Design[Any])


class DesignPapers(Papers[D]):
    def set_up(self) -> list[Section]:
        return self._objections()

    def _objections(self) -> list[Section]:
        faults = [str(fault) for fault in self.game.faults]
        return [Section("Objections to this table", faults)] if faults else []

    def score(self, side: str | None = None) -> list[Section]:
        parts = self.game.cover._asdict().items()
        rows = [(part.replace("_", "-").capitalize(), f"{share:.0f}%") for part, share in parts]
        return [Section("Terrain cover", (), ("Part", "Under terrain"), rows), *self._objections()]


def _length_and_breadth(piece: Piece) -> tuple[float, float]:
    """Those of the smallest box round it, but a thin piece that bends, such as a road, is measured along itself."""
    shape, box = piece.shape, piece.shape.oriented_envelope
    length, breadth = straightened(shape)
    if shape.geom_type == "Polygon" and shape.area < 0.7 * box.area and length > 8 * breadth:
        return length, breadth
    corners = shapely.get_coordinates(box)
    length, breadth = sorted(map(dist, corners[:2], corners[1:3]), reverse=True)
    return length, breadth
