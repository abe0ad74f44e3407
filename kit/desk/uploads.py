"""The buttons that bring a sheet in and hand one out, and the questions that an upload may raise."""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from html import escape
from typing import Any

import ipywidgets
import shapely

from kit.desk.form import Form
from kit.files.disk import file_name, shipped
from kit.files.problems import first_few
from kit.files.sheets.cells import LARGEST, File
from kit.files.sheets.writing import ENDINGS
from kit.files.terrain import parse_terrain
from kit.files.terrain.pieces import TerrainFile
from kit.play.names import counted, fold, listed
from kit.play.objections import BadFile, Illegal
from kit.table.table import CUSTOM, ROUNDING, SIZES, Kind, Piece, Table, scaled_piece
from kit.table.units import Unit

ACCEPTED = ".csv,.tsv,.txt,.xlsx,.xlsm,.xls,.ods,.geojson,.json,.svg"

_LABELS = {".csv": "CSV", ".xlsx": "Excel", ".geojson": "GeoJSON"}


def fill_upload(form: Form, label: str, take: Callable[[File], object], template: str) -> None:
    """A button to upload a sheet, and one to download its `template` from the examples."""
    with form.row():
        form.upload(label, lambda content, name: take(File(content, name)), ACCEPTED, LARGEST)
        offer_template(form, template)


def offer_template(form: Form, template: str) -> None:
    form.download("Template", lambda: (template, (shipped("examples") / template).read_bytes()))


def fill_downloads(
    form: Form, what: str, title: str, write: Callable[[str], bytes], endings: Sequence[str] = ENDINGS
) -> None:
    """A button for each format. `write` gives the content for a file's name."""

    def give(ending: str) -> tuple[str, bytes]:
        return file_name(title) + ending, write(file_name(title) + ending)

    with form.row():
        form.widget("caption", _caption, value=f"{escape(what)} as")
        for ending in endings:
            form.download(_LABELS[ending], partial(give, ending))


def _caption() -> Any:
    """Words that take no more of a row than they need."""
    return ipywidgets.HTML(layout={"flex": "none", "min_width": "64px", "align_self": "center"})


MOST_ASKED = 20
UNCHOSEN = "choose…"
NEW_KIND = "a new kind"  # among the known kinds of a game that takes a player's own


class StrangeKinds:
    """With no `known` kinds it asks nothing. A kind that is left unchosen is for the game to refuse.

    Only a singular or a plural is chosen beforehand. Any other likeness is offered, as "well" is spelt like "wall".
    """

    def __init__(self, known: Collection[str], pieces: Iterable[Piece]) -> None:
        self._known = {fold(kind): str(kind) for kind in known}
        strange = dict.fromkeys(piece.kind for piece in pieces if known and fold(piece.kind) not in self._known)
        singular = {name.removesuffix("s"): kind for name, kind in self._known.items()}
        self.meanings = {
            kind: singular.get(fold(kind).removesuffix("s"), UNCHOSEN) for kind in list(strange)[:MOST_ASKED]
        }

    def fill(self, form: Form) -> None:
        if self.meanings:
            form.say("What do these count as?", "strong")
        for kind, meaning in self.meanings.items():
            label = f"“{kind:.20}”".replace("$", r"\$")  # or it would be set as mathematics
            form.choice(label, [UNCHOSEN, *self._known.values()], meaning, partial(self.meanings.__setitem__, kind))
        if self.new:
            form.say(
                "A new kind is open ground until you say what it does, in the table designer's Kinds page.", "faint"
            )
        unchosen = (kind for kind, meaning in self.meanings.items() if meaning == UNCHOSEN)
        if guesses := {kind: guess for kind in unchosen if (guess := self._nearest(kind)) != UNCHOSEN}:
            alike = listed(f"“{kind}” may be {guess}" for kind, guess in guesses.items())
            form.say(f"By spelling alone, {alike}.", "faint")
            form.button("Take these guesses", partial(self.meanings.update, guesses))

    def meant(self, piece: Piece) -> Piece:
        meaning = self.meanings.get(piece.kind, UNCHOSEN)
        return piece if meaning in (UNCHOSEN, NEW_KIND) else replace(piece, kind=meaning)

    @property
    def new(self) -> tuple[Kind, ...]:
        """Those that are to be kinds of the player's own, which do nothing as yet."""
        return tuple(Kind(kind) for kind, meaning in self.meanings.items() if meaning == NEW_KIND)

    def _nearest(self, kind: str) -> str:
        named = {name: known for name, known in self._known.items() if known != NEW_KIND}
        spellings = {word: known for name, known in named.items() for word in name.split()} | named
        guesses = (
            get_close_matches(part, spellings, 1, cutoff=0.65) for part in (fold(kind), *fold(kind).split()[::-1])
        )
        return next((spellings[near[0]] for near in guesses if near), UNCHOSEN)


USUAL_KIND = "hill"  # every game has one


class TerrainUpload:
    """It reads the file at once, so that a bad one is refused before anything is asked."""

    def __init__(self, file: File, present: Table, kinds: Collection[str]) -> None:
        self.file, self._present = file, Table(present.width, present.depth, present.unit)
        self.table, self._kind = self._present, USUAL_KIND
        try:
            first = parse_terrain(file, present.unit)
        except BadFile as error:  # a map in metres is too large to be read until it is fitted
            try:
                first = parse_terrain(file, present.unit, fit=self._present)
            except Illegal:
                raise error from None
        self._fitted = self._may_fit = first.real_map
        self._kindless = first.kindless
        self._measure_in(first.unit or present.unit)
        if not (first.unit or self._fitted or self.table in (*SIZES.values(), self._present)):
            self._measure_in(Unit.CM)  # too large for any table in inches
        self._strange = StrangeKinds(kinds, self.terrain.pieces)

    def fill(self, form: Form, opened: Callable[[], object], cancelled: Callable[[], object]) -> None:
        table, terrain = self.table, self.terrain
        form.heading("What table is it on?")
        east, north = map(table.unit.show, _reach(terrain))
        form.say(f"{self.file.name} has {counted(len(terrain.pieces), 'piece')}, out to {east} east and {north} north.")
        usual = next((name for name, size in SIZES.items() if size == table), CUSTOM)
        form.choice("Usual", dict.fromkeys([*SIZES, usual]), usual, lambda name: self._read(SIZES.get(name, table)))
        with form.row():
            form.number("Width", table.width, lambda width: self._read(replace(table, width=width)))
            form.number("Depth", table.depth, lambda depth: self._read(replace(table, depth=depth)))
        form.choice("Unit", Unit, table.unit, self._measure_in)
        if self._may_fit:
            form.tick("It is a real map: fit it to the table", self._fitted, lambda on: self._read(table, fitted=on))
        elif None not in terrain.units:
            form.say("The file states its unit, so the pieces keep their real size on any table.", "faint")
        else:
            form.say(f"Bare numbers are read as {table.unit.plural}.", "faint")
        if self._kindless:
            form.entry("Kind", self._kind, lambda kind: self._read(table, kind=kind))
            form.say("That is for the pieces that the file gives no kind.", "faint")
        if strays := terrain.places_of(lambda piece: not _lies_on(table, piece)):
            form.say(f"Off this table: {first_few(strays)}. Mend the file, or choose another table or unit.", "strong")
        self._strange.fill(form)
        with form.row():
            form.button("Open this table", opened, primary=True)
            form.button("Cancel", cancelled)
        form.say(" ".join(terrain.problems.notes), "faint")

    def checked(self, game_from: Callable[[Table], Any]) -> Table:
        """The table, once a game will take it; or else `BadFile`, with the row of each piece that it won't."""
        pieces = tuple(map(self._strange.meant, self.terrain.pieces))
        bare = replace(self.table, kinds=self._strange.new)
        with suppress(Illegal):
            game_from(table := replace(bare, pieces=pieces))
            return table
        accepted = set()

        def check(piece: Piece) -> None:
            alone = bare.with_piece(piece)
            if piece.kind not in accepted:
                game_from(alone)
                accepted.add(piece.kind)

        game_from(bare)  # if it won't take the bare table, no piece is to blame
        self.terrain.check_each(lambda piece: check(self._strange.meant(piece)))
        return replace(bare, pieces=pieces)

    def _measure_in(self, unit: Unit) -> None:
        """Choose the file's own table, or else the likeliest that holds its pieces."""
        tables = [table for table in (self._present, *SIZES.values()) if table.unit is unit]
        self._read(tables[0])
        if self._fitted:
            return
        east, north = _reach(self.terrain)
        roomy = (table for table in tables if _suits(table, self.terrain.pieces))
        least = (min(max(math.ceil(side), 1), 10_000) for side in (east, north))
        width, depth = self.terrain.size or least
        own = Table(round(width, 6), round(depth, 6), unit)
        self.table = (
            own
            if self.terrain.size
            else next(roomy, tables[0] if east <= tables[0].width and north <= tables[0].depth else own)
        )

    def _read(self, table: Table, *, fitted: bool | None = None, kind: str | None = None) -> None:
        fitted, kind = self._fitted if fitted is None else fitted, kind or self._kind
        self.terrain: TerrainFile = parse_terrain(
            self.file, table.unit, fit=table if fitted else None, kind=kind, of_a_table=True
        )
        self.table, self._fitted, self._kind = table, fitted, kind


def _lies_on(table: Table, piece: Piece) -> bool:
    return min(table.margins(piece.shape).values()) >= -ROUNDING


def _suits(table: Table, pieces: Sequence[Piece]) -> bool:
    """Whether a table holds all but a piece or so, which is likelier to be a slip than a sign of a bigger table."""
    strays = sum(not _lies_on(table, piece) for piece in pieces)
    return strays <= min(max(1, len(pieces) // 10), len(pieces) // 2)


def _reach(terrain: TerrainFile) -> tuple[float, float]:
    east, north = shapely.total_bounds([piece.shape for piece in terrain.pieces])[2:].tolist()
    return east, north


class CollectionUpload:
    """The button that uploads a collection, and the questions that bare numbers or strange kinds of terrain raise.

    `check` refuses a piece that the game can't have. `use` is given the pieces and a sentence about them, and tells
    whether it took them. Both get pieces in the unit that was given to `fill`. First, `adopt` gets any new kinds.
    """

    def __init__(
        self,
        check: Callable[[Piece], object],
        use: Callable[[list[Piece], str], bool],
        adopt: Callable[[Kind], object] = bool,
    ) -> None:
        self._check, self._use, self._adopt = check, use, adopt
        self.waiting: File | None = None

    def fill(self, form: Form, template: str, unit: Unit, kinds: Collection[str]) -> None:
        """The buttons or, while a file is `waiting`, the questions."""
        if not self.waiting:
            return fill_upload(form, "Upload a collection", partial(self._take, unit, kinds), template)
        form.say(f"{self.waiting.name} has {counted(len(self._terrain.pieces), 'piece')}.")
        if None in self._terrain.units:
            form.choice("Its bare numbers are", Unit, self._unit, partial(self._read, self.waiting))
        self._strange.fill(form)
        with form.row():
            form.button("Use this collection", partial(self._collect, self.waiting, unit), primary=True)
            return form.button("Cancel", partial(setattr, self, "waiting", None))

    def _read(self, file: File, unit: Unit) -> None:
        self._terrain: TerrainFile = parse_terrain(file, unit, owned=True)
        self._unit: Unit = unit

    def _take(self, unit: Unit, kinds: Collection[str], file: File) -> None:
        self._read(file, unit)
        self._strange: StrangeKinds = StrangeKinds(kinds, self._terrain.pieces)
        if None in self._terrain.units or self._strange.meanings:
            self.waiting = file
        else:
            self._collect(file, unit)

    def _collect(self, file: File, unit: Unit) -> None:
        def meant(piece: Piece) -> Piece:
            return scaled_piece(self._strange.meant(piece), self._unit.mm / unit.mm)

        for kind in self._strange.new:
            self._adopt(kind)
        self._terrain.check_each(lambda piece: self._check(meant(piece)))
        pieces = list(map(meant, self._terrain.pieces))
        news = f"The collection is now the {counted(len(pieces), 'piece')} in {file.name}."
        if self._use(pieces, f"{news} {self._terrain.remarks(self._unit)}"):
            self.waiting = None
