"""Photographs of known shapes. `tests.table.photos.accuracy.py` measures many more."""

import io
import re
import struct
import zlib
from base64 import b64decode

import numpy as np
import pytest
import shapely
from PIL import Image, ImageDraw

import kit
from kit.games import flames_of_war, mortem
from kit.games.flames_of_war import design
from tests.hands import gesture, key_of, press, upload, words
from tests.outside import blob, moved, read_by, rectangle
from tests.table.photos.camera import CLOTHS, PAINTS, PAPER, overlap, shoot, size_error

TABLE = kit.Table(72, 48)
CORNERS = np.array([(0, 0), (72, 0), (72, 48), (0, 48)], float)
TRUTH = {
    "hill": moved(blob(14, 9), (18, 14), 20),
    "building": rectangle((50, 12), 6, 4, 30),
    "river": shapely.LineString([(-1, 30), (30, 38), (73, 33)]).buffer(1.5) & TABLE.shape,
}
HILL = moved(blob(34, 31, 3), (98, 60))


@pytest.fixture(scope="module")
def shot():
    return shoot(72, 48, [(shape, PAINTS[kind]) for kind, shape in TRUTH.items()], CLOTHS["desert"])


@pytest.fixture(scope="module")
def beside_paper():
    things = [
        (rectangle((61, 60), 29.7, 21, 90), PAPER),
        (HILL, PAINTS["hill"]),
        (HILL.buffer(-4), PAINTS["wood"]),
    ]
    return shoot(160, 120, things, CLOTHS["grass"], tilt=25, away=0.47)


def saved(image, form, **options):
    image.save(file := io.BytesIO(), form, **options)
    return file.getvalue()


def is_true(found, truth):
    return size_error(found, truth) < 0.03 and overlap(found, truth) > 0.9


def test_a_phone_s_picture_is_turned_straightened_traced_and_saved_without_its_metadata(shot, tmp_path):
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "Secret Phone"
    exif.get_ifd(0x8825)[0x1B] = "Secret Place"
    sideways = Image.open(io.BytesIO(shot.jpeg)).transpose(Image.Transpose.ROTATE_90)
    (tmp_path / "t.jpg").write_bytes(saved(sideways, "JPEG", exif=exif, comment="Secret Words", quality=95))
    photo, desert = kit.read_photo(tmp_path / "t.jpg"), design.Design()
    desert.do(design.Underlay(photo.straightened(shot.pixels(CORNERS[[2, 0, 1, 3]]), TABLE)))
    kit.save(desert, tmp_path / "design.json")
    desert = kit.load(tmp_path / "design.json")
    for kind, shape in TRUTH.items():
        desert.do(design.Trace(kind, shapely.maximum_inscribed_circle(shape).coords[0]))
        assert is_true(desert.table[kind].shape, shape), kind
    assert (len(desert.table["building"].shape.exterior.coords), desert.state["river"].course[0][0] % 72) == (5, 0)
    for kept in photo, desert.state.photo:
        assert not re.search(b"Secret|Exif", b64decode(kept.jpeg))
    with pytest.raises(kit.Illegal, match="Nothing stands out"):
        desert.do(design.Trace("hill", (36, 24)))


def test_a_table_that_is_photographed_from_its_end_is_known_to_be():
    end_on = shoot(72, 48, [], CLOTHS["grey"], bearing=-90, tilt=55, size=(200, 150))
    assert read_by(kit.read_photo, end_on.jpeg, "it").near_edge(end_on.pixels(CORNERS), TABLE) == "west"


def test_a_piece_of_two_colours_is_measured_beside_paper(beside_paper):
    found = read_by(kit.read_photo, beside_paper.jpeg, "it").measure("a4", "in")
    assert is_true(moved(shapely.affinity.scale(found, 2.54, 2.54, origin=(0, 0)), HILL.centroid.coords[0]), HILL)


def test_a_piece_on_a_black_and_white_map_is_found_by_the_line_round_it():
    page = Image.new("L", (720, 480), "white")
    ImageDraw.Draw(page).line([(10 * x, 480 - 10 * y) for x, y in TRUTH["hill"].exterior.coords], width=2)
    desert = design.Design()
    desert.do(design.Underlay(read_by(kit.read_photo, saved(page, "PNG"), "map")))
    desert.do(design.Trace("hill", (18, 14)))
    assert is_true(desert.table["Hill"].shape, TRUTH["hill"])


def test_on_the_designer_s_desk(shot):
    desk = flames_of_war.designer()
    press(desk, "Table", "Photo")
    upload(desk, "Upload a photo", "table.jpg", shot.jpeg)
    for number, (x, y) in enumerate(shot.pixels(CORNERS)):
        gesture(desk, "click", at=(x + (40 if number == 0 else 0), 900 - y))
    gesture(desk, "drop", key="\ncorner 0", by=(-40, 0))
    press(desk, "Straighten")
    gesture(desk, "click", at=(18, 14))
    press(desk, "hill")
    gesture(desk, "click", at=(18, 14), key=key_of(desk, "Hill"))
    (hill,) = desk.game.table
    assert is_true(hill.shape, TRUTH["hill"])
    assert ("Put Hill right" in words(desk), desk.map.grips["box"]) == (True, False)
    assert desk.map.backdrop.startswith("data:image/jpeg")
    press(desk, "Take it away")
    assert not desk.map.backdrop
    desk.close()


def test_is_this_hill_legal(beside_paper):
    desk = mortem.desk()
    press(desk, "Size", "Photo")
    upload(desk, "Upload a photo", "hill.jpg", beside_paper.jpeg)
    assert mortem.size_up(HILL).verdict in words(desk)
    press(desk, "Add to my collection")
    assert size_error(desk.game.state.collection.pieces[-1].shape, HILL) < 0.03
    desk.close()


def png_of(width, height):
    """A small file whose header claims a size."""
    real = saved(Image.new("L", (40, 40)), "PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + real[24:29]
    return real[:12] + header + struct.pack(">I", zlib.crc32(header)) + real[33:]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (png_of(10_000, 10_000), "million pixels"),
        (png_of(60_000, 60_000), "million pixels"),
        (png_of(4000, 10), "too narrow"),
        (png_of(40, 40)[:45], "damaged"),
        (b"name,kind", "not a picture"),
    ],
    ids=range(5),
)
def test_a_huge_or_damaged_picture_is_refused(content, cause):
    with pytest.raises(kit.BadFile, match=cause):
        read_by(kit.read_photo, content, "it.png")


def test_bad_corners_and_a_missing_sheet_are_refused():
    blank = read_by(kit.read_photo, saved(Image.new("RGBA", (80, 60)), "PNG"), "it")
    for corners in [(0, 0), (80, 0), (80, 60)], [(0, 0), (80, 0), (80, 60), (60, 20)]:
        with pytest.raises(kit.Illegal, match="not the corners"):
            blank.straightened(corners, TABLE)
    with pytest.raises(kit.Illegal, match="No sheet"):
        blank.measure()
