"""How the pieces of a Flames of War design look, and what their tips say."""

from collections.abc import Iterable

from kit.draw.plans import Painter
from kit.draw.scene import Mark
from kit.draw.terrain import piece_marks
from kit.games.flames_of_war.core_rules import TERRAIN, CoreRules, key_for
from kit.games.flames_of_war.fortress import FORT, fort_marks
from kit.games.flames_of_war.hazards import HAZARDS, lie_in_words
from kit.table.table import Piece


def painter(rules: CoreRules) -> Painter:
    def paint(piece: Piece, pen: float, label: str, movable: bool) -> Iterable[Mark]:
        tip = "\n".join([piece.name, piece.kind, *_effect(piece.kind, rules)])
        if piece.kind == FORT:
            return fort_marks(piece, pen, label, tip, movable)
        return piece_marks(piece, pen, None, label, tip, movable)

    return paint


def _effect(kind: str, rules: CoreRules) -> list[str]:
    if kind in HAZARDS:
        return [rules.die(key_for("faces", kind)).legend]
    key = key_for("terrain", kind)
    return ["; ".join(lie_in_words(getattr(rules, key))) + rules.note(key)] if kind in TERRAIN else []
