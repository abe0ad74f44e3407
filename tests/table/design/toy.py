"""The least that a game must write to have a designer."""

from kit.maker import checked
from kit.table.design.design import Design
from kit.table.design.plan import Cut, Plan, ReadyMade

PALETTE = {
    "field": ReadyMade(Cut.BLOCK, 8, 4),
    "marsh": ReadyMade(Cut.PATCH, 10, 6),
    "canal": ReadyMade(Cut.BLOCK, 20, 2, line=True),
    "road": ReadyMade(Cut.STRIP, 24, 2, line=True, through=True),
    "objective": ReadyMade(Cut.BLOCK, 2, 2, fixed=True),
    "deployment area": ReadyMade(Cut.BLOCK, 72, 12),
}


@checked
class ToyPlan(Plan):
    @property
    def palette(self):
        return PALETTE


class Toy(Design):
    kind = "toy_design"
    state_type = ToyPlan


def designed(*edits, table=None):
    design = Toy(table)
    for edit in edits:
        design.do(edit)
    return design
