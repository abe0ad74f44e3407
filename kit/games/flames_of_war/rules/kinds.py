"""A kind of terrain as data: what it does to movement, cover and sight, and how it looks."""

from dataclasses import KW_ONLY, asdict
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field

from kit.draw.terrain import COLOURS, LOOKS
from kit.games.flames_of_war.rules.hazards import HAZARDS, GroundEffect, ground_in_words
from kit.games.flames_of_war.rules.ratings import Going, Screening, Sheltered
from kit.play.checked import NotASwitch, checked
from kit.play.names import Name, choose, fold, require_unique
from kit.play.objections import impossible
from kit.table.table import MARKERS, MOST_KINDS, Kind, Word


class Danger(Name):
    """What a team takes a Skill test to cross."""

    NONE = "none"
    MINES = "mines"  # a failure is a hit
    WIRE = "wire"  # a failure ends its turn there


class Access(Name):
    ALL_TEAMS = "all teams"
    ON_FOOT = "teams on foot"  # who may enter it even if it is impassable


class Outline(Name):
    """How a piece of the kind is drawn in the designer."""

    PATCH = "patch"
    BLOCK = "block"
    LINE = "line"
    EDGE_TO_EDGE = "edge to edge"  # a line that a layout runs right across the table

    @property
    def is_line(self) -> bool:
        return self in (Outline.LINE, Outline.EDGE_TO_EDGE)


def _unreserved(name: str) -> str:
    if fold(name) in {*HAZARDS, "fort", *MARKERS}:
        raise impossible("Kinds of terrain", f"{name!r} has rules of its own. Choose another name.")
    return name


Inches = Annotated[float, NotASwitch, Field(ge=0.1, le=100)]


@checked
class TerrainKind:
    """A kind of terrain. It is drawn in the `look` of another, and a ready-made piece is `width` by `depth` inches.

    The usual depth is 6, or 1 for a line.

    >>> print(TerrainKind("Bocage", going="very difficult", sight="blocks across", look="wood", outline="line"))
    bocage (Very Difficult Going; sight: blocks across)
    """

    name: Annotated[Word, AfterValidator(_unreserved)]
    _: KW_ONLY
    going: Going = Going.CROSS_COUNTRY
    conceals: Sheltered = Sheltered.NOBODY
    bulletproof: Sheltered = Sheltered.NOBODY
    sight: Screening = Screening.CLEAR
    foxholes: bool = True
    open_to: Access = Access.ALL_TEAMS
    danger: Danger = Danger.NONE
    bridges: bool = False  # it carries teams over other terrain, as a road does
    look: Annotated[str, AfterValidator(lambda look: look and choose(look, LOOKS, "look"))] = ""
    colour: Annotated[str, AfterValidator(lambda colour: colour and choose(colour, COLOURS, "colour"))] = ""
    outline: Outline = Outline.PATCH
    width: Inches = 9.0
    depth: Inches = None  # type: ignore[assignment]

    def __post_init__(self) -> None:
        object.__setattr__(self, "depth", self.depth or (1.0 if self.outline.is_line else 6.0))

    @classmethod
    def of(cls, stored: Kind) -> Self:
        """A kind that came with a table."""
        given: dict[str, Any] = dict(stored.traits) | {
            "name": stored.name,
            "look": stored.look,
            "colour": stored.colour,
        }
        return cls(**given)

    @cached_property
    def stored(self) -> Kind:
        """The kind as a table keeps it."""
        traits = asdict(self)
        return Kind(traits.pop("name"), traits.pop("look"), traits.pop("colour"), tuple(traits.items()))

    @property
    def effect(self) -> GroundEffect:
        return GroundEffect(self.going, self.conceals, self.bulletproof, self.foxholes, self.sight)

    @property
    def in_words(self) -> str:
        """What it does."""
        facts = {
            f"open to {self.open_to}": self.open_to is not Access.ALL_TEAMS,
            f"a Skill test to cross the {self.danger}": self.danger is not Danger.NONE,
        }
        return "; ".join([*ground_in_words(self.effect), *(words for words, holds in facts.items() if holds)])

    def __str__(self) -> str:
        return f"{self.name} ({self.in_words})"


def _each_once(kinds: tuple[TerrainKind, ...]) -> tuple[TerrainKind, ...]:
    require_unique((kind.name for kind in kinds), "kinds of terrain")
    return kinds


TerrainKinds = Annotated[tuple[TerrainKind, ...], Field(max_length=MOST_KINDS), AfterValidator(_each_once)]
