import ctypes
import math

import numpy as np
import pypdfium2
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

import kit
from kit.maker import Mark
from kit.paper.layout.page import MARGIN, Paper, Words
from kit.paper.templates import OUTLINE, OVERLAP, template_pages, tiled
from tests.outside import moved, rectangle

MM = {"in": 25.4, "cm": 10}


def paths_on(page):
    """The points of each path in a PDF's page, in millimetres, and the width of its line in points."""
    raw, (x, y, width) = pypdfium2.raw, (ctypes.c_float() for _ in range(3))
    for path in page.get_objects([raw.FPDF_PAGEOBJ_PATH]):
        points = []
        for number in range(raw.FPDFPath_CountSegments(path)):
            raw.FPDFPathSegment_GetPoint(raw.FPDFPath_GetPathSegment(path, number), x, y)
            points.append(path.get_matrix().on_point(x.value, y.value))
        raw.FPDFPageObj_GetStrokeWidth(path, width)
        yield np.array(points) * 25.4 / 72, width.value


def pages_for(*shapes, unit="cm", paper=Paper.A4):
    table = kit.Table(10_000, 10_000, unit, [kit.Piece(f"P{n}", "hill", shape) for n, shape in enumerate(shapes)])
    return template_pages(table, table.pieces, "Title", paper)


def outlines(page):
    return [item.shape for item in page.items if isinstance(item, Mark) and item.role is OUTLINE]


@pytest.mark.parametrize(("paper", "size"), [("A4", (210, 297)), ("Letter", (215.9, 279.4))])
@pytest.mark.parametrize(("unit", "sides"), [("in", (3, 4, 5)), ("cm", (9, 12, 15))])
def test_the_pdf_is_true_to_scale(paper, size, unit, sides):
    triangle = moved(shapely.Polygon([(0, 0), (sides[0], 0), (0, sides[1])]), (20, 20), 25)
    table = kit.Table(72, 48, unit, [kit.Piece("Field", "crops", triangle)])
    kit.print_out(table, "a.pdf", sheet="templates", paper=paper)
    (page,) = pypdfium2.PdfDocument("a.pdf")
    assert np.array(page.get_size()) * 25.4 / 72 == pytest.approx(size, abs=0.01)
    paths = list(paths_on(page))
    (outline,) = (points for points, width in paths if width == 1.5)
    assert sorted(map(math.dist, outline, outline[1:])) == pytest.approx([n * MM[unit] for n in sides], abs=0.01)
    inches, centimetres = (np.unique(points[:, 0].round(3)) for points, width in paths if 0.33 < width < 0.34)
    assert inches - inches[0] == pytest.approx(np.arange(33) * 25.4 / 8, abs=0.01)
    assert centimetres - centimetres[0] == pytest.approx(np.arange(101), abs=0.01)


def test_tiles_joined_by_their_rings_make_the_piece():
    table = kit.Table(72, 48, pieces=[kit.Piece("Field", "crops", shapely.box(10, 10, 22, 18))])
    kit.print_out(table, "a.pdf", sheet="templates")
    halves = []
    for page in pypdfium2.PdfDocument("a.pdf"):
        paths = list(paths_on(page))
        rings = [points.min(axis=0) for points, _ in paths if np.allclose(np.ptp(points, axis=0), 5, atol=0.01)]
        (outline,) = (points for points, width in paths if width == 1.5)
        assert len(rings) == 3
        halves.append(outline - rings[0])
    assert len(halves) == 2
    assert np.ptp(np.vstack(halves), axis=0) == pytest.approx((12 * 25.4, 8 * 25.4), abs=0.01)


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(0, 1200), st.integers(0, 900)), min_size=2, max_size=5), st.integers(5, 200))
def test_tiles_show_the_whole_outline_and_none_is_blank(points, width):
    outline = shapely.LineString(points).buffer(width, quad_segs=3).exterior
    tiling = tiled(outline, (186, 245))
    turned, windows = moved(outline, turn=tiling.angle), [shapely.box(*tiling.bounds(cell)) for cell in tiling.cells]
    assert shapely.union_all(windows).covers(turned)
    assert all(window.intersection(turned).length > 0 for window in windows)
    assert shapely.union_all(shapely.buffer(windows, 0.1 - OVERLAP / 2, join_style="mitre")).geom_type == "Polygon"


def test_a_slanting_road_is_turned_to_save_pages():
    assert len(pages_for(rectangle((100, 100), 90, 5, 41))) == math.ceil(900 / (245 - OVERLAP))


def test_small_pieces_share_pages_without_touching():
    pages = pages_for(*(rectangle((20 * n, 20), 4 + n % 3, 3, 31 * n) for n in range(1, 21)))
    assert len(pages) == 2
    shapes = [[shapely.Polygon(outline) for outline in outlines(page)] for page in pages]
    assert sum(map(len, shapes)) == 20
    for page, drawn in zip(pages, shapes, strict=True):
        assert shapely.box(0, 0, page.width, page.height).buffer(-MARGIN).covers(shapely.MultiPolygon(drawn))
        assert shapely.union_all(drawn).area == pytest.approx(sum(shape.area for shape in drawn))


def test_a_template_has_its_parts_and_points():
    house = kit.Part("building", shapely.box(12, 12, 14, 13))
    village = kit.Piece("Qasr", "village", shapely.box(10, 10, 16, 15), parts=[house])
    (page,) = template_pages(kit.Table(72, 48, pieces=[village]), [village], "Title", Paper.A4)
    assert {"A", "B", "N", "1. Qasr", "building"} <= {item.text for item in page.items if isinstance(item, Words)}
    assert pytest.approx(2 * 25.4**2) in [item.shape.area for item in page.items if isinstance(item, Mark)]


def test_a_slim_piece_keeps_its_letters_on_the_paper():
    (page,) = pages_for(rectangle((20, 20), 17.9, 0.2))
    letters = [item.box for item in page.items if isinstance(item, Words) and item.text in ("A", "B")]
    assert list(shapely.box(0, 0, 210, 297).buffer(-MARGIN).covers(letters)) == [True, True]


def test_too_many_pieces_are_refused():
    with pytest.raises(kit.Illegal, match="501 pieces are over the limit of 500"):
        pages_for(*[shapely.box(0, 0, 1, 1)] * 501)


@pytest.mark.parametrize("side", [1500, 10_000])
def test_too_many_pages_are_refused(side):
    with pytest.raises(kit.Illegal, match=r"limit of 200 pages\. Name fewer"):
        pages_for(shapely.box(0, 0, side, side))
