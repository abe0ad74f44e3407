"""Pictures of known shapes as a phone might take them: at a slant, on a mottled cloth, with shadows and noise."""

import io
from typing import NamedTuple

import numpy as np
import shapely
from PIL import Image, ImageDraw
from scipy import ndimage

CLOTHS = {"desert": (196, 170, 120), "grass": (88, 128, 64), "grey": (125, 125, 128)}
PAINTS = {"hill": (140, 88, 52), "wood": (24, 84, 52), "river": (70, 120, 175), "building": (170, 62, 52)}
PAPER = (244, 244, 240)


class Shot(NamedTuple):
    jpeg: bytes
    matrix: np.ndarray

    def pixels(self, points):
        """Where some points of the table are in the picture."""
        seen = np.c_[points, np.ones(len(points))] @ self.matrix.T
        return (seen[:, :2] / seen[:, 2:]).tolist()


def shoot(width, depth, things, cloth, *, tilt=35, bearing=8, away=1.15, size=(1200, 900), seed=0):
    """A table with shapes in colours on it, from so many of its widths away and so many degrees off the vertical."""
    luck, fine = np.random.default_rng(seed), size[0] / width
    grid = round(depth * fine), round(width * fine)

    def mask(shape):
        drawn = Image.new("L", (grid[1] * 3, grid[0] * 3))
        ImageDraw.Draw(drawn).polygon((shapely.get_coordinates(shape) * fine * 3 - 0.5).ravel().tolist(), 255)
        return np.asarray(drawn.reduce(3), np.float32)[..., None] / 255

    def mottling(grain, channels=1):
        coarse = luck.normal(size=(channels, grid[0] // grain + 2, grid[1] // grain + 2)).astype(np.float32)
        return np.dstack([Image.fromarray(each).resize(grid[::-1], Image.Resampling.BICUBIC) for each in coarse])

    def texture():
        return 1 + 0.08 * mottling(2) + 0.05 * mottling(12) + 0.03 * mottling(60) + 0.025 * mottling(6, 3)

    def shaded(picture, shadow, dark):
        return picture * (1 - shadow * dark * np.array([1, 0.97, 0.9], np.float32))  # skylight is blue

    top, flock = np.float32(cloth) * texture(), texture()
    for shape, colour in things:
        inside, thrown = mask(shape), size[0] / 130
        if colour != PAPER:
            top = shaded(
                top, ndimage.gaussian_filter(np.roll(inside, (-int(thrown), int(thrown)), (0, 1)), (2, 2, 0)), 0.45
            )
        top = top * (1 - inside) + inside * np.float32(colour) * (1 if colour == PAPER else flock)
    rows, columns = np.indices(grid, np.float32)[..., None] / grid[1]
    arm = np.exp(-(((columns + 0.4 * rows - luck.uniform(0.3, 0.9)) / 0.09) ** 4))  # the photographer's own shadow
    top = shaded(top * (1.02 - 0.25 * columns), arm, 0.3)

    matrix = _camera(width, depth, np.radians(tilt), np.radians(bearing), away * width, size)
    back = np.diag([fine, fine, 1]) @ np.linalg.inv(matrix)
    flat = Image.fromarray(top.clip(0, 255).astype(np.uint8))
    eight = (back / back[2, 2]).ravel()[:8].tolist()
    seen = flat.transform(size, Image.Transform.PERSPECTIVE, eight, Image.Resampling.BICUBIC, fillcolor=(70, 60, 55))
    noisy = np.asarray(seen) + 3 * luck.standard_normal((*size[::-1], 3), np.float32)
    Image.fromarray(noisy.clip(0, 255).astype(np.uint8)).save(file := io.BytesIO(), "JPEG", quality=85)
    return Shot(file.getvalue(), matrix)


def _camera(width, depth, tilt, bearing, distance, size):
    """A pinhole that looks at the middle of the table, with a lens that isn't quite the one that the kit supposes."""
    right = np.array([np.cos(bearing), np.sin(bearing), 0])
    ahead = np.array([-np.sin(bearing) * np.sin(tilt), np.cos(bearing) * np.sin(tilt), -np.cos(tilt)])
    axes, eye = np.array([right, np.cross(ahead, right), ahead]), np.array([width / 2, depth / 2, 0]) - distance * ahead
    focal = 0.8 * max(size)
    lens = np.array([[focal, 0, size[0] / 2], [0, focal, size[1] / 2], [0, 0, 1]])
    return lens @ np.c_[axes[:, :2], -axes @ eye]


def overlap(one, other):
    return one.intersection(other).area / one.union(other).area


def size_error(one, other):
    """The larger relative error, of the outline's greatest length and of the side of a square of its area."""
    lengths = shapely.minimum_bounding_radius([one, other])
    return max(abs(lengths[0] / lengths[1] - 1), abs((one.area / other.area) ** 0.5 - 1))
