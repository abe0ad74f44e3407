"""A shape taken apart into the rings and strokes that a renderer draws."""

import numpy as np
import shapely
from shapely import Geometry


def take_apart(shape: Geometry) -> tuple[list[list[np.ndarray]], list[np.ndarray]]:
    """A shape's polygons, each as its rings with the outer one first, and its lines. Points draw nothing."""
    if shape.is_empty:
        return [], []
    match shape.geom_type:
        case "Polygon":
            rings = shapely.get_rings(shapely.orient_polygons(shape))
            return [[shapely.get_coordinates(ring) for ring in rings]], []
        case "LineString" | "LinearRing":
            return [], [shapely.get_coordinates(shape)]
        case "MultiLineString":
            corners, line = shapely.get_coordinates(shapely.get_parts(shape), return_index=True)
            return [], np.split(corners, np.flatnonzero(np.diff(line)) + 1)
        case "Point":
            return [], []
    parts = [take_apart(part) for part in shapely.get_parts(shape)]
    return [area for areas, _ in parts for area in areas], [line for _, lines in parts for line in lines]
