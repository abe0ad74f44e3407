"""Step 5.5: losses, which their owner shares out in secret."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from kit.games.megablitz.books import Toll
from kit.games.megablitz.deeds import Deed
from kit.games.megablitz.phases import Phase
from kit.games.megablitz.ratings import Fate
from kit.games.megablitz.stands import Points, Stand
from kit.games.megablitz.state import State
from kit.play.checked import Title, checked
from kit.play.dice import Dice
from kit.play.names import counted, listed
from kit.play.objections import impossible


def suffered(state: State, stand: Stand, losses: int) -> State:
    """The state after a stand's losses, which only its owner hears of unless it leaves the table."""
    stand = state.stand(stand.name)
    if not (losses := min(losses, stand.sp)):
        return state
    left = stand.sp - losses
    after = replace(stand, sp=left, lost=stand.lost + losses, fate=stand.fate if left else Fate.DESTROYED)
    state = state.with_stands([after]).told(f"{stand.name} loses {losses} SP, leaving {left}.", stand.side)
    if left:
        return state
    return state.told(lambda name: f"{name(stand)} is destroyed.", None if stand.marker else stand.side)


def struck(state: State, stands: list[Stand], hits: int) -> State:
    """The state once one side of a combat is hit. If its owner has a choice, the hits wait for it."""
    side = stands[0].side
    if not hits:
        return state.told(f"{side.title()} takes no hits.", side)
    if not (state.rules.owner_takes_hits and stands[1:] and hits < sum(stand.sp for stand in stands)):
        return _on_the_strongest(state, stands, hits)
    state = replace(state, tolls=(*state.tolls, Toll(tuple(stand.marker for stand in stands), hits)))
    return state.told(f"{listed(each.name for each in stands)} have {counted(hits, 'hit')} to share.", side)


def bearers(state: State, toll: Toll) -> list[Stand]:
    """The stands that can still take some hits."""
    return [stand for stand in map(state.stand, toll.stands) if stand.on_table]


@checked
class TakeHits(Deed):
    """Put some of a combat's hits on a stand that fought; any left as the phase ends fall on the strongest."""

    stand: Title
    hits: Annotated[Points, Field(ge=1)] = 1

    phases = (Phase.COMBAT,)

    def _check(self, state: State) -> None:
        stand, toll = state.present(self.stand), self._toll(state)
        if self.hits > min(toll.hits, stand.sp):
            facts = f"{stand.name} has {stand.sp} SP, and {counted(toll.hits, 'hit')} to share"
            raise impossible("Casualties", f"{facts}. Give it no more than {min(toll.hits, stand.sp)}.")

    def apply(self, state: State, dice: Dice) -> State:
        toll = self._toll(state)
        tolls = (replace(each, hits=each.hits - self.hits) if each is toll else each for each in state.tolls)
        return suffered(
            replace(state, tolls=tuple(each for each in tolls if each.hits)), state.stand(self.stand), self.hits
        )

    def _toll(self, state: State) -> Toll:
        stand = state.stand(self.stand)
        for toll in state.tolls:
            if stand.marker in toll.stands:
                return toll
        raise impossible("Casualties", f"{stand.name} has no hits to share.")


def take_the_rest(state: State, dice: Dice) -> State:
    for toll in state.tolls:
        if stands := bearers(state, toll):
            state = _on_the_strongest(state, stands, toll.hits)
    return replace(state, tolls=())


def _on_the_strongest(state: State, stands: list[Stand], hits: int) -> State:
    """Each hit falls on whichever stand is then the strongest."""
    left = {stand: stand.sp for stand in stands}
    for _ in range(min(hits, sum(left.values()))):
        left[max(left, key=left.__getitem__)] -= 1
    for stand in stands:
        state = suffered(state, stand, stand.sp - left[stand])
    return state
