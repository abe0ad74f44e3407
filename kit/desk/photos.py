"""A photograph on the map, with a rectangle's corners marked on it; and measuring a piece beside a sheet of paper."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import shapely
from shapely import Geometry

from kit.desk.form import Form
from kit.desk.live_map import Gesture
from kit.draw.marks import Layer, Mark, Role, span_of
from kit.draw.scene import Scene
from kit.files.photos import ACCEPTED, LARGEST
from kit.play.checked import Point
from kit.play.objections import Illegal
from kit.table.design.plan import Placed
from kit.table.geometry.shapes import carried, moved
from kit.table.photos.photo import PAPERS, Photo
from kit.table.photos.tracing import Match
from kit.table.table import Piece
from kit.table.units import Unit

FRAME = Role(line="amber", width=2, layer=Layer.OVERLAY)
CORNER = Role(fill="amber", line="ink", opacity=0.3, layer=Layer.TOKENS)
CROSS = Role(line="ink", layer=Layer.TOKENS)
FOUND = Role("the outline found", fill="yellow", line="yellow", width=2, opacity=0.2, layer=Layer.OVERLAY)
KEYS = tuple(f"\ncorner {number}" for number in range(4))


def fill_photo_upload(form: Form, label: str, take: Callable[[Photo], object]) -> None:
    form.upload(label, lambda content, name: take(Photo.from_bytes(content, name)), ACCEPTED, LARGEST)


class Framing:
    """A photograph, and up to four corners in its pixels, which are clicked and can then be dragged."""

    def __init__(self, photo: Photo) -> None:
        self.photo = photo
        self.corners: list[Point] = []

    @property
    def complete(self) -> bool:
        return len(self.corners) == len(KEYS)

    def flipped(self, point: Point) -> Point:
        """A point of the map as one of the picture, whose rows run downwards; or the other way about."""
        return point[0], self.photo.size[1] - point[1]

    def takes(self, gesture: Gesture) -> bool:
        """Whether a gesture has added a corner or moved one."""
        if gesture.type == "drop" and gesture.key in KEYS[: len(self.corners)]:
            number = KEYS.index(gesture.key)
            self.corners[number] = self.flipped(carried(self.flipped(self.corners[number]), gesture.by))
        elif gesture.type == "click" and gesture.at and gesture.key not in KEYS and not self.complete:
            self.corners.append(self.flipped(gesture.at))
        else:
            return False
        return True

    def scene(self, found: Geometry | None = None) -> Scene:
        width, depth = self.photo.size
        corners, radius = [self.flipped(corner) for corner in self.corners], span_of(width, depth) / 70
        marks = [Mark(shapely.multipoints(corners).convex_hull.boundary, FRAME)] if corners[2:] else []
        for key, corner in zip(KEYS, corners, strict=False):
            cross = shapely.MultiLineString([[(-radius, 0), (radius, 0)], [(0, -radius), (0, radius)]])
            marks += [
                Mark(shapely.Point(corner).buffer(radius), CORNER, key=key, movable=True),
                Mark(moved(cross, corner), CROSS),
            ]
        if found:
            marks.append(Mark(shapely.transform(found, lambda pixels: pixels * (1, -1) + (0, depth)), FOUND))
        return Scene(width, depth, tuple(marks), ((1, " pixels"),), nudge=1, backdrop=self.photo.address)


class PiecePhoto:
    """It finds the sheet and the piece by itself, and lets the player put either right."""

    def __init__(self) -> None:
        self.framing: Framing | None = None
        self._paper, self._match = "A4", Match.ANYTHING
        self._at: Point | None = None
        self._found: Geometry | None = None

    def outline(self, unit: Unit) -> Geometry | None:
        """The piece as it really is."""
        if not (self.framing and self._found):
            return None
        return self.framing.photo.true_shape(self._found, self.framing.corners, self._paper, unit)

    def scene(self) -> Scene | None:
        return self.framing.scene(self._found) if self.framing else None

    def takes(self, gesture: Gesture) -> bool:
        if not self.framing:
            return False
        if self.framing.takes(gesture):
            self._trace()
        elif gesture.type == "click" and gesture.at and gesture.key not in KEYS:
            self._at = self.framing.flipped(gesture.at)
            self._trace()
        return True

    def fill(self, form: Form, unit: Unit) -> None:
        if not self.framing:
            form.say("Lay the piece beside a sheet of white paper on a plain cloth, and photograph both from above.")
        with form.row():
            fill_photo_upload(form, "New photo" if self.framing else "Upload a photo", self._take)
            form.choice("Paper", PAPERS, self._paper, partial(setattr, self, "_paper"))
        if not self.framing:
            return
        if not self.framing.complete:
            form.say(f"No sheet was found, so click its four corners: {len(self.framing.corners)} so far.", "strong")
            return
        if outline := self.outline(unit):
            sides = sorted(Placed.found(Piece("It", "piece", shapely.oriented_envelope(outline))).size, reverse=True)
            form.say(f"It measures {' × '.join(map(unit.show, sides))}.", "strong")
        form.say("If it is wrong, click the piece, or drag the sheet's corners.", "faint")
        form.choice("Take in", Match, self._match, self._rematch)

    def _take(self, photo: Photo) -> None:
        self.framing, self._at = Framing(photo), None
        with suppress(Illegal):  # the player is asked for the corners
            self.framing.corners = photo.sheet()
        self._trace()

    def _rematch(self, match: Match) -> None:
        self._match = match
        self._trace()

    def _trace(self) -> None:
        self._found = None
        if self.framing and self.framing.complete:
            photo, corners = self.framing.photo, self.framing.corners
            found = photo.piece_beside(corners, self._at, self._match)
            photo.true_shape(found, corners, self._paper, Unit.CM)  # it refuses corners that make no sense
            self._found = found
