"""What every game's table design puts on paper."""

from typing import Any, TypeVar

from kit.paper.papers import Papers, Section
from kit.table.design.design import Design

D = TypeVar("D", bound=Design[Any])


class DesignPapers(Papers[D]):
    def set_up(self) -> list[Section]:
        faults = [str(fault) for fault in self.game.faults]
        return [Section("Objections to this table", faults)] if faults else []

    def score(self, side: str | None = None) -> list[Section]:
        parts = self.game.cover._asdict().items()
        rows = [(part.replace("_", "-").capitalize(), f"{share:.0f}%") for part, share in parts]
        return [Section("Terrain cover", (), ("Part", "Under terrain"), rows), *self.set_up()]
