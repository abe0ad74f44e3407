"""Seeded tables of awkward pieces."""

import random

import numpy as np
import shapely

import kit

EVERY_KIND = ["hill", "wood", "building", "palm grove", "wall", "soft sand", "road", "crops", "wadi", "escarpment"]


def star(luck, radius, corners, roughness):
    angles = np.linspace(0, 2 * np.pi, corners, endpoint=False) + luck.random()
    radii = [radius * (1 - roughness * luck.random()) for _ in angles]
    return shapely.Polygon(np.column_stack([radii * np.cos(angles), radii * np.sin(angles)]))


def layout(seed, count=12, kinds=EVERY_KIND, size=(72, 48), radius=7, corners=9, roughness=0.7):
    """Concave pieces that may overlap; every fifth has a hole, and roads are long."""
    luck, pieces = random.Random(seed), []
    for number in range(count):
        kind, shape = luck.choice(kinds), star(luck, radius, corners, roughness)
        if kind in ("road", "wall", "wadi", "escarpment"):
            shape = shapely.box(-radius * 0.95, -radius / 7, radius * 0.95, radius / 7)
        elif number % 5 == 4:
            shape = shape.difference(shapely.Point(0, 0).buffer(radius / 5, quad_segs=2))
        at = [luck.uniform(radius * 1.5, side - radius * 1.5) for side in size]
        pieces.append(kit.Piece(f"Piece {number}", kind, shape).moved(at, luck.uniform(0, 360)))
    return kit.Table(*size, pieces=pieces)
