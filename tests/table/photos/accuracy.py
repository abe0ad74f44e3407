"""The accuracy figures in docs/photographs.md. Run `python -m tests.table.photos.accuracy`."""

import numpy as np
import pandas as pd
import shapely

import kit
from kit.games.flames_of_war import design
from kit.table.geometry.outlines import blob, ribbon
from kit.table.geometry.shapes import moved, rectangle
from kit.table.photos.photo import PAPERS, upright
from tests.outside import read_by
from tests.table.photos.camera import CLOTHS, PAINTS, PAPER, overlap, shoot, size_error

SIZE = (2400, 1800)
SLIP = 3  # pixels by which a click misses a corner: about one pixel of the screen


def tables(count, slip):
    for seed in range(count):
        luck, cloth = np.random.default_rng(seed), list(CLOTHS)[seed % 3]
        outlines = {
            "hill": blob(12, 8, seed),
            "wood": blob(8, 6, -seed),
            "river": ribbon(20, 3, seed),
            "building": rectangle((0, 0), 4, 3),
        }
        spots = luck.permutation([(18, 12), (54, 12), (18, 36), (54, 36)]) + luck.uniform(-1.5, 1.5, (4, 2))
        truth = {
            kind: moved(outlines[kind], spot, luck.uniform(0, 180)) for kind, spot in zip(outlines, spots, strict=True)
        }
        view = {"tilt": luck.uniform(10, 50), "bearing": luck.uniform(-12, 12), "size": SIZE, "seed": seed}
        shot = shoot(72, 48, [(shape, PAINTS[kind]) for kind, shape in truth.items()], CLOTHS[cloth], **view)
        corners = shot.pixels(upright(72, 48)) + luck.uniform(-slip, slip, (4, 2))
        photo = read_by(kit.read_photo, shot.jpeg, "table").straightened(corners.tolist(), kit.Table(72, 48))
        desert = design.Design()
        desert.do(design.Underlay(photo))
        for kind, shape in truth.items():
            desert.do(design.Trace(kind, shapely.maximum_inscribed_circle(shape).coords[0]))
            yield f"{kind}, corners within {slip} px", cloth, seed, desert.table.pieces[-1].shape, shape


def pieces(count):
    for seed in range(count):
        luck, cloth, paper = np.random.default_rng(seed), list(CLOTHS)[seed % 3], list(PAPERS)[seed % 2]
        hill = moved(blob(luck.uniform(18, 34), luck.uniform(16, 24), seed), (98, 60), luck.uniform(0, 180))
        turn = 90 * int(luck.integers(2))
        things = [(rectangle((61, 60), *PAPERS[paper], turn), PAPER), (hill, PAINTS["hill"])]
        things += [(hill.buffer(-3), PAINTS["wood"])] if seed % 4 > 1 else []
        view = {"tilt": luck.uniform(0, 35), "bearing": luck.uniform(-25, 25), "size": SIZE, "seed": seed}
        found = read_by(kit.read_photo, shoot(160, 120, things, CLOTHS[cloth], away=0.47, **view).jpeg, "hill").measure(
            paper
        )
        yield "piece beside paper", cloth, seed, moved(found, hill.centroid.coords[0]), hill


if __name__ == "__main__":
    rows = [
        (*case, 100 * size_error(found, truth), 100 * overlap(found, truth))
        for *case, found, truth in (*tables(18, 0), *tables(18, SLIP), *pieces(18))
    ]
    frame = pd.DataFrame(rows, columns=["what", "cloth", "seed", "size error", "overlap"])
    print(frame.groupby("what").agg({"size error": ["count", "median", "max"], "overlap": ["median", "min"]}).round(1))
    print("Outside 3% and 90%:", frame[(frame["size error"] > 3) | (frame["overlap"] < 90)].round(1), sep="\n")
