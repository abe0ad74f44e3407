"""Outlines from drawing programs and laser cutters."""

from math import pi

import pytest

import kit

HEAD = """<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"
    xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" {}>{}</svg>"""
MM = 'width="400mm" height="300mm" viewBox="0 0 400 300"'
CUT = 'fill="none" stroke="red" stroke-width="0.1"'
HILL = '<rect id="Hill_112" x="10" y="20" width="240" height="100"/>'


@pytest.fixture
def read(tmp_path):
    def read(body, page=MM, unit="cm"):
        (tmp_path / "it.svg").write_text(HEAD.format(page, body), encoding="utf-8")
        return kit.read_terrain(tmp_path / "it.svg", unit=unit)

    return read


@pytest.mark.parametrize(
    ("page", "cm"),
    [
        (MM, 0.1),
        ('width="40cm" height="30cm" viewBox="0 0 400 300"', 0.1),
        ('width="4in" height="3in" viewBox="0 0 400 300"', 0.0254),
        ('width="400pt" height="300pt" viewBox="0 0 400 300"', 2.54 / 72),
        ('width="8in" height="3.125in"', 2.54 / 96),
    ],
)
def test_an_outline_has_its_real_size_and_north_is_up(read, page, cm):
    (hill,) = read(HILL, page)
    assert (hill.name, hill.kind) == ("Hill 112", "hill")
    assert hill.shape.bounds == pytest.approx([cm * each for each in (10, 180, 250, 280)], abs=2e-6)


def test_a_page_with_no_unit_is_read_at_96_to_the_inch_or_illustrator_s_72(read):
    for comment, dots in ("", 96), ("<!-- Generator: Adobe Illustrator 27 -->", 72):
        with pytest.warns(UserWarning, match=f"{dots} of its units"):
            (hill,) = read(comment + HILL, 'viewBox="0 0 400 300"', "in")
        assert hill.shape.area == pytest.approx(240 * 100 / dots**2, rel=1e-5)


def test_layers_transforms_clones_curves_holes_and_thick_lines(read):
    disc, ring, clone, road = read(
        """<defs><rect id="r" width="20" height="10"/></defs><marker><path d="M0 0H9V9Z"/></marker>
        <g inkscape:label="Wood" transform="translate(100 50) scale(2 1)">
          <circle id="circle12" r="20" transform="rotate(90)" cx="10"/>
          <path d="M20 0h40v40h-40z M30 10h10v10h-10z"><title>The Copse</title></path>
          <rect width="9" height="9" style="display:none"/>
        </g>
        <use xlink:href="#r" data-kind="building" x="300" y="200" transform="rotate(90 300 200)"/>
        <path id="road" d="M0 250H400" fill="none" stroke="#000" stroke-width="50"/>"""
    )
    assert [each.kind for each in (disc, ring, clone, road)] == ["wood", "wood", "building", "road"]
    assert (*disc.centre, disc.shape.area) == pytest.approx((10, 24, 8 * pi), rel=0.005)
    assert (ring.name, ring.shape.area) == ("The Copse", pytest.approx(30))
    assert (clone.shape.bounds, road.shape.bounds) == ((29, 8, 30, 10), (0, 2.5, 40, 7.5))


def test_a_laser_cutter_s_loose_lines_are_joined_and_its_border_and_engraving_left_out(read):
    body = f"""<g {CUT}><rect width="400" height="300"/><line x1="10" y1="100" x2="110" y2="100"/>
        <path d="M110.05 100A50 50 0 0 1 10 100"/><path d="M200 10h90v90h-90z M300 10h50v50h-50z"/>
        <circle cx="240" cy="50" r="9"/><path d="M10 290h50"/></g><text>3 mm MDF</text>"""
    with pytest.warns(UserWarning, match="lettering.*1 thin line.*background.*engraving.*3 outlines have no name"):
        pieces = read(body)
    assert sorted(piece.shape.area for piece in pieces) == pytest.approx([25, 12.5 * pi, 81], rel=0.005)


CLONES = "".join(f'<g id="g{n + 1}">' + f'<use href="#g{n}"/>' * 10 + "</g>" for n in range(9))


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("", "no closed outline"),
        ("<path", "damaged at line 2"),
        ('<path d="M0 0L5 Q"/>', "damaged"),
        ('<g id="a"><use href="#a"/></g>', "damaged"),
        ('<rect id="g0" width="1" height="1"/>' + CLONES, "over 20,000 parts"),
        ('<rect width="1e300" height="9"/>', "huge"),
    ],
    ids=range(6),
)
def test_a_bad_drawing_is_refused_in_words(read, body, words):
    with pytest.raises(kit.BadFile, match=words):
        read(body)
