"""Asking what an upload means by kinds of terrain that the game doesn't have, such as "Palms"."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from difflib import get_close_matches
from functools import partial

from kit.desk.form import Form
from kit.play.names import fold
from kit.table.table import Piece

MOST_ASKED = 20
UNCHOSEN = "choose…"


class StrangeKinds:
    """With no `known` kinds it asks nothing. A kind that is left unchosen is for the game to refuse."""

    def __init__(self, known: Collection[str], pieces: Iterable[Piece]) -> None:
        self._known = {fold(kind): str(kind) for kind in known}
        strange = dict.fromkeys(piece.kind for piece in pieces if known and fold(piece.kind) not in self._known)
        self.meanings = {kind: self._nearest(kind) for kind in list(strange)[:MOST_ASKED]}

    def fill(self, form: Form) -> None:
        if self.meanings:
            form.say("What do these count as?", "strong")
        for kind, meaning in self.meanings.items():
            label = f"“{kind:.20}”".replace("$", r"\$")  # or it would be set as mathematics
            form.choice(label, [UNCHOSEN, *self._known.values()], meaning, partial(self.meanings.__setitem__, kind))

    def meant(self, piece: Piece) -> Piece:
        meaning = self.meanings.get(piece.kind, UNCHOSEN)
        return piece if meaning == UNCHOSEN else replace(piece, kind=meaning)

    def _nearest(self, kind: str) -> str:
        spellings = {word: known for name, known in self._known.items() for word in name.split()} | self._known
        guesses = (
            get_close_matches(part, spellings, 1, cutoff=0.65) for part in (fold(kind), *fold(kind).split()[::-1])
        )
        return next((spellings[near[0]] for near in guesses if near), UNCHOSEN)
