"""Terrain that has been uploaded, waiting for the player to say what table it is on."""

import math
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any

import shapely

from kit.desk.form import Form
from kit.desk.strange_kinds import StrangeKinds
from kit.files.grids import File
from kit.files.survey import Survey
from kit.files.terrain import survey_terrain
from kit.play.names import counted
from kit.play.objections import BadFile, Illegal
from kit.table.design.sizes import CUSTOM, SIZES
from kit.table.table import Piece, Table
from kit.table.units import TOLERANCE, Unit

USUAL_KIND = "hill"  # every game has one


class TerrainUpload:
    """It reads the file at once, so that a bad one is refused before anything is asked."""

    def __init__(self, file: File, present: Table, kinds: Collection[str]) -> None:
        self.file, self._present = file, replace(present, pieces=())
        self.table, self._kind = self._present, USUAL_KIND
        try:
            first = survey_terrain(file, present.unit)
        except BadFile as error:  # a map in metres is too large to be read until it is fitted
            try:
                first = survey_terrain(file, present.unit, fit=self._present)
            except Illegal:
                raise error from None
        self._fitted = self._may_fit = first.real_map
        self._kindless = first.kindless
        self._measure_in(first.unit or present.unit)
        if not (first.unit or self._fitted or self.table in (*SIZES.values(), self._present)):
            self._measure_in(Unit.CM)  # too large for any table in inches
        self._strange = StrangeKinds(kinds, self.survey.pieces)

    def fill(self, form: Form, opened: Callable[[], object], cancelled: Callable[[], object]) -> None:
        table, survey = self.table, self.survey
        form.heading("What table is it on?")
        east, north = map(table.unit.show, _reach(survey))
        form.say(f"{self.file.name} has {counted(len(survey.pieces), 'piece')}, out to {east} east and {north} north.")
        usual = next((name for name, size in SIZES.items() if size == table), CUSTOM)
        form.choice("Usual", dict.fromkeys([*SIZES, usual]), usual, lambda name: self._read(SIZES.get(name, table)))
        with form.row():
            form.number("Width", table.width, lambda width: self._read(replace(table, width=width)))
            form.number("Depth", table.depth, lambda depth: self._read(replace(table, depth=depth)))
        form.choice("Unit", Unit, table.unit, self._measure_in)
        if self._may_fit:
            form.tick("It is a real map: fit it to the table", self._fitted, lambda on: self._read(table, fitted=on))
        elif None not in survey.units:
            form.say("The file states its unit, so the pieces keep their real size on any table.", "faint")
        else:
            form.say(f"Bare numbers are read as {table.unit.plural}.", "faint")
        if self._kindless:
            form.entry("Kind", self._kind, lambda kind: self._read(table, kind=kind))
            form.say("That is for the pieces that have no property called kind.", "faint")
        self._strange.fill(form)
        with form.row():
            form.button("Open this table", opened, primary=True)
            form.button("Cancel", cancelled)
        form.say(" ".join(survey.findings.notes), "faint")

    def checked(self, game_from: Callable[[Table], Any]) -> Table:
        """The table, once a game will take it; or else `BadFile`, with the row of each piece that it won't."""
        pieces = tuple(map(self._strange.meant, self.survey.pieces))
        with suppress(Illegal):
            game_from(table := replace(self.table, pieces=pieces))
            return table
        accepted = set()

        def check(piece: Piece) -> None:
            alone = self.table.with_piece(piece)
            if piece.kind not in accepted:
                game_from(alone)
                accepted.add(piece.kind)

        game_from(self.table)  # if it won't take the bare table, no piece is to blame
        self.survey.vet(lambda piece: check(self._strange.meant(piece)))
        return replace(self.table, pieces=pieces)

    def _measure_in(self, unit: Unit) -> None:
        """Choose the file's own table, or else the likeliest that holds its pieces."""
        tables = [table for table in (self._present, *SIZES.values()) if table.unit is unit]
        self._read(tables[0])
        if self._fitted:
            return
        east, north = _reach(self.survey)
        roomy = (table for table in tables if table.width + TOLERANCE >= east and table.depth + TOLERANCE >= north)
        least = (min(max(math.ceil(side), 1), 10_000) for side in (east, north))
        width, depth = self.survey.size or least
        own = Table(round(width, 6), round(depth, 6), unit)
        self.table = own if self.survey.size else next(roomy, own)

    def _read(self, table: Table, *, fitted: bool | None = None, kind: str | None = None) -> None:
        fitted, kind = self._fitted if fitted is None else fitted, kind or self._kind
        self.survey: Survey = survey_terrain(self.file, table.unit, fit=table if fitted else None, kind=kind)
        self.table, self._fitted, self._kind = table, fitted, kind


def _reach(survey: Survey) -> tuple[float, float]:
    east, north = shapely.total_bounds([piece.shape for piece in survey.pieces])[2:].tolist()
    return east, north
