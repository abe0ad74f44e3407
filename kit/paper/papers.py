"""What a game has to put on paper, as data for the printer and the battle report."""

import importlib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from kit.draw.scene import Scene
from kit.play.game import Game
from kit.table.table import Table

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
    """A counter to cut out."""

    title: str
    lines: Sequence[str] = ()


class Line(NamedTuple):
    """A line of the log, which is known once so many steps have been played."""

    step: int
    when: str
    what: str
    dice: str = ""


class Papers(Generic[G]):
    """The papers of any game that has a `scene`. For more, subclass it with the game's `kind` in its `papers` module.

    A `side` is one of `sides`, and gets only what it knows; None gets only what both know.
    """

    kind: ClassVar[str]
    sides: ClassVar[tuple[str, ...]] = ()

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
    def table(self) -> Table | None:
        """The terrain to lay out by tape measure, if the game has any."""
        table = getattr(self.game.state, "table", None)
        return table if isinstance(table, Table) else None

    def scene(self, side: str | None = None) -> Scene:
        scene: Scene = self.game.scene()  # type: ignore[attr-defined]
        return scene

    def set_up(self) -> list[Section]:
        """What the set-up sheet says besides its measurements."""
        return []

    def briefing(self, side: str) -> list[Section]:
        return []

    def reference(self) -> list[Section]:
        """The rule tables, as the house rules in force make them."""
        header = ("rule", "value", "standing", "meaning")
        return [Section("House rules", header=header, rows=self.game.state.rules.rows())]

    def markers(self) -> list[Marker]:
        return []

    def log(self, side: str | None = None) -> list[Line]:
        played = self.game.steps[: self.game.position]
        return [Line(n, *step.entry, "; ".join(map(str, step.throws))) for n, step in enumerate(played, 1)]

    def score(self, side: str | None = None) -> list[Section]:
        """How the game stands."""
        return []


def papers_of(game: Game[Any]) -> Papers[Any]:
    """A game's papers, which are imported only now."""
    package = f"kit.games.{game.kind}"
    if game.kind not in _PAPERS and type(game).__module__.startswith(f"{package}.") and find_spec(f"{package}.papers"):
        importlib.import_module(f"{package}.papers")
    return _PAPERS.get(game.kind, Papers)(game)
