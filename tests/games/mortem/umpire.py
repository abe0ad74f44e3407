"""A checker for finished layouts, written from the rules alone. It imports nothing of the game's."""

from itertools import combinations

import numpy as np
import shapely
from shapely import affinity

SLACK = 1e-5

# The sheet's summary table.
EVERYWHERE = {"rough going", "brush", "gully"}
ROUGH = {
    "coastal": EVERYWHERE | {"woods"},
    "standard": EVERYWHERE | {"woods"},
    "mountains": EVERYWHERE | {"woods"},
    "forest": EVERYWHERE | {"woods"},
    "jungle": EVERYWHERE,
    "plains": EVERYWHERE,
    "desert": EVERYWHERE | {"sandy ground"},
}
DIFFICULT = {
    "coastal": {"fort", "settlements", "marsh", "mountains", "forest", "coastal dunes"},
    "standard": {"fort", "settlements", "mountains"},
    "mountains": {"fort", "settlements", "marsh", "mountains", "forest", "gorge"},
    "forest": {"fort", "settlements", "marsh", "mountains", "forest"},
    "jungle": {"fort", "settlements", "marsh", "mountains", "forest", "gorge", "swamp"},
    "plains": {"fort", "settlements", "marsh", "mountains"},
    "desert": {"fort", "settlements", "mountains", "sand dunes"},
}
ANYWHERE = {"open area", "dead ground", "hills", "terrained hills"}
SPECIAL = {
    "impassable hills": {"mountains", "forest", "jungle"},
    "deep water": {"coastal", "mountains", "forest", "jungle", "desert"},
}
NOT_IN_THE_CENTRE = {"fort", "terrained hills", "impassable hills", "deep water"}
QUOTAS = {"very dense": (2, 2, 3), "dense": (1, 2, 2), "normal": (1, 1, 2), "open": (1, 0, 2), "very open": (0, 0, 1)}


def check(layout, bw=4):
    """Go through a layout's actions and dice, and assert every rule."""
    field = layout.state.battlefield
    umpire = Umpire(field.territory, field.density, layout.table, bw, [field.west, field.east])
    for number, step in enumerate(layout.steps, 1):
        assert not step.overruled
        after = {piece.name: piece for piece in layout.state_at(number).table}
        getattr(umpire, type(step.action).__name__.lower())(step.action, step.faces, after)
        umpire.down = after
    assert not umpire.turns
    assert not umpire.queue
    assert sorted(umpire.compulsory) == ["difficult"] * umpire.quota[1] + ["rough"] * umpire.quota[0]
    assert umpire.down == {piece.name: piece for piece in layout.table}
    for one, other in combinations(umpire.down.values(), 2):
        if not {one.kind, other.kind} & {"river", "streams"}:
            assert one.shape.intersection(other.shape).area < SLACK


class Umpire:
    def __init__(self, territory, density, table, bw, flanks):
        self.territory, self.quota, self.bw = territory, QUOTAS[density], bw
        self.width, self.depth = table.width, table.depth
        self.surface = shapely.box(0, 0, self.width, self.depth)
        self.down, self.seas, self.chosen, self.compulsory, self.securing = {}, [], [], [], []
        self.queue = []
        self.shores = [x for x, flank in zip((0, self.width), flanks, strict=True) if flank == "deep water"]
        secured = [x for x, flank in zip((0, self.width), flanks, strict=True) if flank == "terrain"]
        players = ("defender", "invader")
        self.turns = [(x, player) for x in secured for player in players]
        self.turns += [("compulsory", players[n % 2]) for n in range(sum(self.quota[:2]))]
        self.turns += [("optional", player) for player in players] * self.quota[2]

    def new(self, after):
        [piece] = [piece for name, piece in after.items() if self.down.get(name) != piece]
        assert self.surface.buffer(SLACK).covers(piece.shape)
        return piece

    def laywaterway(self, action, faces, after):
        assert len(shapely.get_parts(self.surface.difference(self.new(after).shape))) == 2

    def laywater(self, action, faces, after):
        water, x = self.new(after).shape, self.shores.pop(0)
        assert not faces
        assert water.covers(shapely.LineString([(x, 0), (x, self.depth)]))
        assert water.bounds[2] - water.bounds[0] <= 6 * self.bw
        self.seas.append(water)

    def choose(self, action, faces, after):
        assert not self.shores
        (self.why, self.player), self.kind = self.turns.pop(0), action.kind
        ground = ROUGH[self.territory] | DIFFICULT[self.territory]
        assert self.kind in ground | ANYWHERE or self.territory in SPECIAL[self.kind]
        assert action.slope in ground if self.kind == "terrained hills" else action.slope is None
        if self.kind == "fort" or (self.kind == "settlements" and self.territory not in ("coastal", "standard")):
            assert self.player == "defender"
            assert self.kind not in self.chosen
        self.chosen.append(self.kind)
        if self.why == "compulsory":
            assert self.kind in (ground | {"open area"}) - {"coastal dunes"}
            self.compulsory.append("difficult" if self.kind in DIFFICULT[self.territory] else "rough")
        assert not faces
        assert all(why == self.why for why, _, _ in self.queue)
        self.face = None
        if isinstance(self.why, str):
            self.queue.append((self.why, self.player, self.kind))

    def rollsector(self, action, faces, after):
        self.why, self.player, self.kind = self.queue.pop(0)
        assert all(why != self.why for why, _ in self.turns)
        assert len(faces) == (self.kind != "coastal dunes")
        self.face = faces[0] if faces else None

    def place(self, action, faces, after):
        self.piece = self.new(after)
        shape = self.piece.shape
        assert self.piece.kind == self.kind
        self.sized(affinity.rotate(shape, -action.angle), *((4, 8) if self.why == "optional" else (6, 10)))
        self.bonded(shape)
        if self.face:
            self.in_sector(shape)
        for other in self.down.values():
            partners = not isinstance(self.why, str) and other.name in self.securing
            if "deep water" not in (self.kind, other.kind) and not partners:
                assert shape.distance(other.shape) >= 2 * self.bw - SLACK
        if isinstance(self.why, str):
            [self.roll] = faces
        else:
            self.roll = 0
            self.securing.append(self.piece.name)
            _, south, _, north = shape.bounds
            assert not faces
            assert shape.distance(shapely.LineString([(self.why, 0), (self.why, self.depth)])) < SLACK
            assert north <= self.depth / 2 + SLACK if self.player == "defender" else south >= self.depth / 2 - SLACK

    def sized(self, shape, least, most):
        x, y, half = shape.centroid.x, shape.centroid.y, least * self.bw / 2 - SLACK
        square = shapely.box(x - half, y - half, x + half, y + half)
        assert any(shape.covers(affinity.rotate(square, angle)) for angle in range(90))
        spans = (np.ptp(shapely.get_coordinates(affinity.rotate(shape, angle)), axis=0) for angle in range(90))
        assert any(span.max() <= most * self.bw + SLACK for span in spans)

    def in_sector(self, shape):
        flank, (west, _, east, _) = 10 * self.bw, shape.bounds
        sectors = [(0, flank), (flank, self.width - flank), (self.width - flank, self.width)]
        left, right = (sectors if self.player == "defender" else sectors[::-1])[(self.face - 1) // 2]
        assert left - SLACK <= west < east <= right + SLACK
        assert self.face not in (3, 4) or self.kind not in NOT_IN_THE_CENTRE
        if self.face % 2:
            assert min(shape.distance(edge) for edge in (self.surface.exterior, *self.seas)) < SLACK

    def bonded(self, shape):
        assert self.kind != "fort" or shape.bounds[1] < SLACK
        assert self.kind != "coastal dunes" or min(shape.distance(sea) for sea in self.seas) < SLACK

    def shift(self, action, faces, after):
        assert self.roll >= 4
        was, now = self.piece.shape, after[self.piece.name].shape
        by = np.subtract(now.bounds[:2], was.bounds[:2])
        assert np.hypot(*by) <= 6 * self.bw + SLACK
        assert affinity.translate(was, *by).equals_exact(now, SLACK)
        self.bonded(now)
        self.roll = 0

    def pivot(self, action, faces, after):
        assert self.roll >= 5
        assert abs(self.new(after).shape.area - self.piece.shape.area) < SLACK
        self.bonded(self.new(after).shape)
        self.roll = 0

    def remove(self, action, faces, after):
        assert self.roll == 6
        assert set(self.down) - set(after) == {self.piece.name}

    def leave(self, action, faces, after):
        assert after == self.down


def passed(umpire, action, faces, after):
    assert umpire.turns.pop(0)[0] == "optional"


setattr(Umpire, "pass", passed)  # a keyword, so it can't be written as a method
