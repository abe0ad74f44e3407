"""The ground that a stand can reach in one turn, for shading the map."""

from functools import lru_cache

import numpy as np
import shapely
from shapely import Geometry

from kit.games.megablitz.ground import Ground, Pace, Surface
from kit.games.megablitz.routes import mesh_of
from kit.play.checked import Point


@lru_cache(maxsize=64)
def reach_of(ground: Ground, pace: Pace, start: Point) -> Geometry:
    """The discs that can still be crossed from each node of the mesh, in the time left on reaching it."""
    if not pace.fastest or not ground.bears(pace, start):
        return shapely.Polygon()
    mesh, footing = mesh_of(ground), ground.footing(pace)
    nodes = np.vstack([mesh.nodes, start])
    left = 1 - mesh.spread(pace, nodes[-1:])[0][0]
    centres, left = shapely.points(nodes[left > 0]), left[left > 0]
    wet, swimming = ground.surfaces[Surface.WET].shape, dict(pace.on).get(Surface.WET, 0)
    radii = left * ground.km * (pace.elsewhere or pace.fastest)
    ashore = np.nan_to_num(shapely.distance(centres, wet), nan=np.inf) if pace.elsewhere else np.zeros(len(left))
    # A wide disc is true only on dry, open ground. Near water it is kept small, and cut to the bank.
    near_water = np.minimum(left * ground.km * min(swimming, pace.elsewhere) if swimming else radii, mesh.spacing)
    radii = np.maximum(np.minimum(radii, ashore), near_water)
    discs = shapely.buffer(centres, radii, quad_segs=3)
    discs[-1] = centres[-1].buffer(radii[-1], quad_segs=16)
    wanted = shapely.distance(centres, centres[-1]) + radii >= radii[-1]
    cut = wanted & (radii > ashore)
    parts, disc = shapely.get_parts(shapely.intersection(discs[cut], footing), return_index=True)
    banks = parts[shapely.intersects(parts, centres[cut][disc])]
    return shapely.union_all([*discs[wanted & ~cut], *banks]).intersection(footing)
