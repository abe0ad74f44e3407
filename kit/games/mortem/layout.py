"""The laying of one table, from the territory to the last shift."""

import random
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from shapely import Geometry

from kit.draw.scene import Pictured, Scene
from kit.games.mortem import generator
from kit.games.mortem.choosing import Choose, Pass, own_choices, stock_choices
from kit.games.mortem.collection import Collection
from kit.games.mortem.drawing import layout_scene
from kit.games.mortem.fitting import room
from kit.games.mortem.house_rules import HouseRules, rules_of
from kit.games.mortem.pieces import kinds_of
from kit.games.mortem.placing import Leave, Pivot, Place, Prospect, Remove, Shift, prospects
from kit.games.mortem.preparing import Agree, Collect, Discard, LayWater, LayWaterway, Restock
from kit.games.mortem.scale import Scale, bare_table
from kit.games.mortem.sizing import polygon
from kit.games.mortem.state import ON_TABLE, Battlefield, Fate, Stage, State
from kit.games.mortem.terms import placing_terms
from kit.play.actions import Action
from kit.play.checked import instance
from kit.play.game import Game
from kit.play.objections import Illegal, impossible
from kit.play.odds import Odds
from kit.table.table import Table

if TYPE_CHECKING:
    import pandas as pd


class Layout(Game[State], Pictured):
    """Two players lay a table, in centimetres, with the defender at its south edge.

    `west` and `east` may be secured by "deep water" or "terrain"; `waterways` lists any "river" and "stream".
    """

    kind = "mortem"
    state_type = State
    actions = (
        *(Agree, Collect, Discard, Restock, LayWaterway, LayWater),
        *(Choose, Pass, Place, Shift, Pivot, Remove, Leave),
    )

    def __init__(
        self,
        territory: str = "standard",
        density: str = "normal",
        *,
        west: str = "open",
        east: str = "open",
        waterways: Sequence[str] = (),
        scale: Scale | str = "maximus",
        collection: Collection | None = None,
        rules: HouseRules | None = None,
        seed: int = 1,
    ) -> None:
        field = Battlefield(territory, density, west=west, east=east, waterways=waterways, scale=scale)  # type: ignore[arg-type]
        rules, owned = rules_of(rules), Collection() if collection is None else collection
        super().__init__(
            State(field, rules, bare_table(field.scale, rules), instance(owned, Collection, "the collection")), seed
        )

    @property
    def table(self) -> Table:
        """The terrain so far, in centimetres."""
        return self.state.table

    @property
    def finished(self) -> bool:
        """Whether every pick has been made and answered."""
        return self.state.stage is Stage.DONE

    def choices(self) -> list[Choose]:
        """Every legal choice now: the collection's pieces, then the types in stock outlines."""
        self.state.require(Stage.CHOOSE, "choose a piece")
        return [*own_choices(self.state), *stock_choices(self.state)]

    def prospects(self, choice: Choose) -> Odds[Prospect]:
        """The exact odds of what the sector die and the opponent's die will do to a choice."""
        if not isinstance(choice, Choose):
            raise impossible("Choosing", f"{choice!r:.40} is not a choice. Ask about one such as Choose('woods').")
        if objections := self.objections(choice):
            raise Illegal(*objections)
        return prospects(self.state, choice.resolved(self.state))

    def survival(self, choice: Choose) -> Fraction:
        """The chance that a choice is placed, and that the opponent can't then remove it."""
        return self.prospects(choice).chance(lambda prospect: prospect.survives)

    def positions(self, angle: float = 0) -> Geometry:
        """Where the centre of the piece in hand may go, when it is turned so many degrees."""
        self.state.require(Stage.PLACE, "place a piece")
        return room(placing_terms(self.state), self.state.latest.moved(turn=Place((0, 0), angle).angle).shape)

    def suggestion(self, *, own: bool = False) -> Action[Any]:
        """A legal next action, chosen at random from the seed; with `own`, using only the collection."""
        state = self.state
        return generator.next_action(state, random.Random(f"{self.seed}/{state.turn}/{state.stage}"), own)

    def finish(self, *, own: bool = False) -> None:
        """Lay the rest of the table at random; with `own`, using only the collection."""
        while not self.finished:
            self.do(self.suggestion(own=own))

    @property
    def picks(self) -> "pd.DataFrame":
        """A row for each pick: whose it was, what the sector die said, and what became of it."""
        import pandas as pd

        rows = [(*map(str, p.duty[:2]), p.name or "", str(p.landing or ""), p.fate.value) for p in self.state.picks]
        columns = ["purpose", "player", "piece", "sector", "fate"]
        return pd.DataFrame(rows, columns=columns, index=pd.RangeIndex(1, len(rows) + 1, name="pick"))

    def scene(self) -> Scene:
        """A picture of the table, with the legal positions of any piece in play."""
        return layout_scene(self.state)

    @classmethod
    def audit(cls, state: State) -> None:
        """Refuse a saved state whose picks and pieces disagree."""
        for piece in (*state.table, *filter(None, [state.hand])):
            kinds_of(piece)
        if {pick.name for pick in state.picks if pick.fate in ON_TABLE} != {piece.name for piece in state.table}:
            raise impossible("Saves", "The pieces on its table are not those that were placed.")
        last = state.picks[-1].fate if state.picks else None
        if bool(state.hand) != (last is Fate.IN_HAND) or (state.options and last not in ON_TABLE):
            raise impossible("Saves", "Its last pick is not the piece in play.")
        if state.hand:
            polygon(state.hand.shape)


def generate(territory: str = "standard", density: str = "normal", seed: int = 1, **options: Any) -> Table:
    """A legal table, laid at random with any of `Layout`'s options, and from the `collection` alone if given one.

    >>> generate("desert", "dense", seed=1)
    <Table 180 × 120 cm, pieces: ...>
    """
    layout = Layout(territory, density, seed=seed, **options)
    layout.finish(own=options.get("collection") is not None)
    return layout.table
