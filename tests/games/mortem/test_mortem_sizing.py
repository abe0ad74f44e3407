import math

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from shapely import affinity, box

import kit
from kit.games import mortem
from kit.games.mortem.positions import slides_into

ELL = box(0, 0, 8, 8) - box(4, 4, 8, 8)


@st.composite
def stars(draw, radius=5):
    """Concave outlines, some with a hole."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    corners = draw(st.sampled_from([6, 12, 50]))
    angles = (np.arange(corners) + rng.uniform(0, 0.8, corners)) * 2 * np.pi / corners
    radii = radius * rng.uniform(draw(st.sampled_from([0.5, 0.9])), 1, corners)
    star = shapely.Polygon(np.column_stack([radii * np.cos(angles), radii * np.sin(angles)]))
    return star - shapely.Point(rng.uniform(-0.1, 0.1, 2) * radius).buffer(radius / 10 * draw(st.booleans()), 2)


@pytest.mark.parametrize("angle", [0, 17.3, 45])
@pytest.mark.parametrize(
    ("shape", "optional", "compulsory"),
    [
        (box(0, 0, 4, 4), True, False),
        (box(0, 0, 3.999, 5), False, False),
        (box(0, 0, 6, 8), True, True),
        (box(0, 0, 5.999, 8), True, False),
        (box(0, 0, 8.001, 8), False, True),
        (box(0, 0, 10, 10), False, True),
        (box(0, 0, 10.001, 7), False, False),
        (ELL, True, False),
        (box(0, 0, 8, 8) - box(3.9, 3.9, 9, 9), False, False),
        (box(0, 0, 8, 8) - box(3.5, 3.5, 4.5, 4.5), False, False),
        (box(0, 0, 8, 8) - box(4, 4, 5, 5), True, False),
    ],
)
def test_the_limits_hold_at_any_angle(shape, optional, compulsory, angle):
    turned = affinity.rotate(shape, angle, (30, -7))
    assert (mortem.size_ok(turned), mortem.size_ok(turned, compulsory=True)) == (optional, compulsory)


@settings(max_examples=12)
@given(stars())
def test_no_search_by_brute_force_beats_either_square(shape):
    sizing = mortem.size_up(shape)
    assert shape.buffer(1e-8).covers(sizing.covers.shape)
    assert sizing.fits.shape.buffer(1e-8).covers(shape)
    turned = [affinity.rotate(shape, angle) for angle in range(0, 90, 3)]
    assert sizing.fits.side <= min(np.ptp(shapely.get_coordinates(each), axis=0).max() for each in turned) + 1e-9
    larger = box(0, 0, *[sizing.covers.side * 1.001] * 2)
    assert all(slides_into(each, larger).is_empty for each in turned)


@settings(max_examples=15)
@given(stars(12), stars(2))
def test_the_slides_into_a_region_are_those_that_a_trial_allows(region, shape):
    slides = slides_into(region, shape)
    for x, y in np.random.default_rng(1).uniform(-10, 10, (80, 2)):
        assert shapely.contains_xy(slides, x, y) == region.covers(affinity.translate(shape, x, y))


def test_an_oval_holds_the_square_that_arithmetic_gives():
    sizing = mortem.size_up(mortem.outline(32, 24, "oval"))
    assert sizing.covers.side == pytest.approx(2 * 16 * 12 / math.hypot(16, 12), rel=0.005)
    assert sizing.fits.side == pytest.approx(math.hypot(16, 12) * math.sqrt(2), rel=0.005)


@pytest.mark.parametrize(
    ("side", "unit", "scale", "uses"),
    [
        (16, "cm", "maximus", "optional"),
        (16, "cm", "Magna", "optional"),
        (16, "cm", "pacto", "compulsory and optional"),
        (16, "inches", "maximus", ""),
        (15.7, "in", "maximus", "compulsory"),
        (24, "cm", mortem.Scale(base_width=60), "optional"),
        (24, "cm", mortem.Scale("pacto", base_width=50), "compulsory"),
    ],
)
def test_units_formats_and_bases(side, unit, scale, uses):
    sizing = mortem.size_up(mortem.outline(side, side), unit, scale=scale)
    assert (sizing.compulsory, sizing.optional) == ("compulsory" in uses, "optional" in uses)


def test_the_range_of_scale_ends_where_legality_does():
    sizing = mortem.size_up(mortem.outline(10, 12))
    assert sizing.scaling() == pytest.approx((1.6, 32 / 12))
    assert sizing.scaling(compulsory=True) == pytest.approx((2.4, 40 / 12))
    assert "Optional: legal from 160% to 266% scale." in repr(sizing)
    assert mortem.size_up(mortem.outline(5, 30)).scaling() is None
    assert mortem.size_up(ELL).scaling() == pytest.approx((4, 4))


def test_a_near_miss_is_not_rounded_onto_the_limit():
    assert "Not a legal size. It covers a square of 3.99 BW" in repr(mortem.size_up(mortem.outline(15.96, 20)))


def test_both_squares_are_drawn():
    sizing = mortem.size_up(mortem.outline(20, 30))
    assert {mark.label for mark in sizing.scene().marks} == {"", "covers 5 BW", "fits 7.5 BW"}
    assert sizing._repr_png_().startswith(b"\x89PNG")


def test_house_rules_square_the_squares_and_close_the_limits():
    diamond = affinity.rotate(box(0, 0, 6, 6), 45)
    assert mortem.size_ok(diamond)
    assert not mortem.size_ok(diamond, rules=mortem.HouseRules(any_angle=False))
    squared = mortem.size_up(diamond, rules=mortem.HouseRules(any_angle=False))
    assert (squared.covers.side, squared.fits.side) == pytest.approx((6 / math.sqrt(2), 6 * math.sqrt(2)))
    assert not mortem.size_ok(box(0, 0, 4, 5), rules=mortem.HouseRules(limit_is_legal=False))


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        (lambda: mortem.size_ok(shapely.Polygon([(0, 0), (5, 5), (5, 0), (0, 5)])), "crosses itself"),
        (lambda: mortem.size_ok(shapely.LineString([(0, 0), (5, 5)])), "one closed outline"),
        (lambda: mortem.size_ok(box(0, 0, 5, 5) | box(6, 0, 7, 5)), "one patch"),
        (lambda: mortem.size_ok((5, 5)), "not a shape"),
        (lambda: mortem.outline(-3, 5), "width is -3"),
        (lambda: mortem.size_up(box(0, 0, 5, 5), "ft"), "no unit called 'ft'"),
        (lambda: mortem.Scale(base_width=4), "base_width is 4"),
        (lambda: mortem.Collection([kit.Piece("Copse", "wods", box(0, 0, 5, 5))]), "Did you mean 'woods'"),
    ],
)
def test_bad_input_is_refused_in_words(bad, words):
    with pytest.raises(kit.Illegal, match=words):
        bad()


def collection(*pieces, unit="cm"):
    return mortem.Collection([kit.Piece(f"P{n}", kind, box(0, 0, s, s)) for n, (kind, s) in enumerate(pieces)], unit)


def test_a_collection_is_sized_in_its_own_unit():
    sizes = collection(("Woods", 10), ("hills", 5), unit="in").sizes()
    assert sizes.loc["P0"].tolist() == ["woods", 6.35, 6.35, True, True]
    assert sizes.loc["P1", ["compulsory", "optional"]].tolist() == [False, False]


def test_what_a_collection_supplies():
    supplies = collection(
        ("fort", 36), ("fort", 36), ("marsh", 28), ("woods", 28), ("woods", 36), ("hills", 20)
    ).supplies()
    assert len(supplies) == 35
    assert supplies.loc["coastal", "dense"].tolist() == [True, "2 optional"]
    assert supplies.loc["coastal", "very open"].tolist() == [True, ""]
    assert supplies.loc["desert", "dense"].tolist() == [False, "1 difficult compulsory, 1 rough compulsory, 3 optional"]


def test_a_word_is_not_taken_for_compulsory():
    with pytest.raises(kit.Illegal, match="give True, or False"):
        mortem.size_ok(shapely.box(0, 0, 5, 5), "optional")


@pytest.mark.parametrize(("half_width", "legal"), [(2.82, False), (2.83, True)])
def test_a_lozenge_covers_the_square_that_stands_on_its_corner(half_width, legal):
    # That square's diagonal is the lozenge's short one, and 4 BW needs 5.657.
    assert mortem.size_ok(shapely.Polygon([(0, 5.6), (half_width, 0), (0, -5.6), (-half_width, 0)])) is legal
