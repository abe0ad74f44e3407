import re
import warnings
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import pypdfium2
import pytest
import shapely
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib.image import imread
from matplotlib.textpath import TextPath

import kit
from kit.draw import picture
from kit.games import flames_of_war
from kit.games.flames_of_war import design
from kit.maker import Layer, Mark, Marker, Role, Scene, Section
from kit.paper.layout.flow import Flow
from kit.paper.layout.page import MARGIN, Paper, Words
from kit.paper.markers import marker_pages
from kit.paper.printing import pages_of, papers_for
from kit.paper.set_up import marked_points
from tests.outside import ROOT, printed, rectangle, zerzura

SAVES = Path(__file__).parents[1] / "saves"
AWKWARD = ["<b>x</b>", "</script>", "$x^$", "=1+1", "../x", "Côte 112"]
HILL = kit.Table(72, 48, pieces=[kit.Piece("Hill 112", "hill", shapely.box(10, 10.5, 22.25, 18))])


def text_of(path):
    return " ".join(" ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)).split())


def words_on(pages):
    return [item for page in pages for item in page.items if isinstance(item, Words)]


def assert_tidy(pages):
    for page in pages:
        words = words_on([page])
        boxes = [each.box for each in words]
        frame = shapely.box(0, 0, page.width, page.height).buffer(0.5 - MARGIN)
        assert [each.text for each, box in zip(words, boxes, strict=True) if not frame.covers(box)] == []
        pairs = shapely.STRtree(boxes).query(boxes, "intersects").T
        assert [(words[a].text, words[b].text) for a, b in pairs if a < b] == []


def crowd(count):
    names = [*AWKWARD, "W" * 80, "The farm behind the second hill from the left, by the well where the tracks meet"]
    names += [f"Wood {n}" for n in range(len(names), count)]
    shapes = (rectangle((4 + n % 10 * 7, 4 + n // 10 * 6), 5, 1 + n % 3, 37 * n) for n in range(count))
    return kit.Table(72, 48, pieces=[kit.Piece(name, "wood", shape) for name, shape in zip(names, shapes, strict=True)])


@pytest.mark.parametrize("save", sorted(SAVES.glob("*.json")), ids=lambda path: path.stem)
def test_every_kind_of_save_prints_tidily(save):
    papers = papers_for(kit.load(save))
    assert_tidy(pages_of(papers, "A game", "all", paper="letter"))
    for side in papers.sides[:1]:
        shown = {each.text for each in words_on(pages_of(papers, "A game", "briefing", side.upper()))}
        assert {section.heading for section in papers.briefing(side)} - {""} <= shown


def test_the_tape_reads_from_the_nearest_edges_to_opposite_corners():
    ruin = kit.Piece("Ruin", "building", shapely.Polygon([(60.4, 48), (70, 40.27), (64, 40)]))
    kit.print_out(HILL.with_piece(ruin), "in.pdf")
    assert '2 Ruin building 11 5/8" from east on north edge 2" from east 7 3/4" from north' in text_of("in.pdf")
    kit.print_out(kit.Table(120, 80, "cm", [ruin]), "cm.pdf")
    assert "59.6 cm from east 32 cm from north 50 cm from east 39.7 cm from north" in text_of("cm.pdf")
    assert shapely.LineString(marked_points(HILL["Hill 112"].shape).values()).length == pytest.approx(
        (12.25**2 + 7.5**2) ** 0.5
    )


def test_a_corner_is_preferred_to_a_curve_a_little_further_off():
    half_moon = shapely.Point(0, 0).buffer(5).intersection(shapely.box(-9, -1.5, 9, 9))
    assert [y for _, y in marked_points(half_moon).values()] == [-1.5, -1.5]
    oval = shapely.affinity.scale(shapely.Point(0, 0).buffer(1), 4, 2)
    assert [x for x, _ in marked_points(oval).values()] == [-4, 4]


@pytest.mark.parametrize(("count", "maps"), [(60, 1), (66, 2)])
def test_a_crowded_table_has_every_point_lettered_once_and_clear(count, maps):
    pages = pages_of(papers_for(crowd(count)), "W" * 200)
    assert_tidy(pages)
    lettered = [each.text for each in words_on(pages[:maps]) if re.fullmatch(r"\d+[AB]", each.text)]
    assert sorted(lettered) == sorted(f"{number}{letter}" for number in range(1, count + 1) for letter in "AB")
    assert min(each.type.size for each in words_on(pages)) >= 6


def test_long_sections_lose_nothing_and_repeat_their_headers():
    rows = [(f"r{n}", "word " * (n % 40), "assumed") for n in range(120)] + [("tall", "on " * 3000, "x" * 300)]
    flow = Flow(Paper.A4, "Title", "About")
    flow.write([Section("Long", ["so " * 500], ("Rule", "Meaning", "Standing"), rows), Section("", (), (), [[1], []])])
    assert_tidy(flow.pages)
    shown = " ".join(each.text for each in words_on(flow.pages)).split()
    assert [word for word in shown if re.fullmatch(r"r\d+", word)] == [f"r{n}" for n in range(120)]
    assert [shown.count(word) for word in ("so", "on", "word")] == [500, 3000, 3 * sum(range(40))]
    assert all("Standing" in [each.text for each in words_on([page])] for page in flow.pages)


def test_markers_grow_to_hold_their_words():
    small, large = (marker_pages([Marker("Uncharted", [name])] * 50, "Raid", Paper.A4) for name in ("Wadi", "W" * 80))
    assert_tidy(small + large)
    assert len(small) == 2 < len(large)
    assert "".join(each.text for each in words_on(large)).count("W") == 50 * 80


def test_names_stay_text_with_no_warning():
    table = crowd(8).with_piece(kit.Piece("東京 हिंदी", "hill", shapely.box(30, 30, 34, 34)))
    with warnings.catch_warnings(action="error"):
        kit.print_out(table, "a.pdf", title="$a^$\x00")
        kit.print_out(table, "a.svg", title="$a^$\x00")
    assert [name for name in [*AWKWARD, "$a^$"] if name not in text_of("a.pdf")] == []
    assert {*AWKWARD, "東京 हिंदी"} <= {node.text for node in ElementTree.parse("a.svg").iter()}


def test_type_is_no_wider_in_the_pdf_than_it_was_measured():
    kit.print_out(HILL, "a.pdf", title="Wavy fjord, il 112")
    title = words_on(pages_of(papers_for(HILL), "Wavy fjord, il 112"))[0]
    left, _, right, _ = pypdfium2.PdfDocument("a.pdf")[0].get_textpage().get_charbox(len(title.text) - 1)
    assert left * 25.4 / 72 < title.box.bounds[2] - 1 < right * 25.4 / 72 < title.box.bounds[2]


@pytest.mark.parametrize("ending", ["pdf", "svg", "PNG"])
def test_output_is_the_same_whatever_a_notebook_has_set(ending):
    (first,) = kit.print_out(HILL, f"a.{ending}")
    with matplotlib.rc_context({"savefig.bbox": "tight", "font.family": "monospace", "figure.facecolor": "black"}):
        (second,) = kit.print_out(HILL, f"b.{ending}")
    assert first.read_bytes() == second.read_bytes()
    assert b"Date" not in first.read_bytes()[-2000:]
    if ending == "PNG":
        assert imread(first).shape[:2] == (int(297 / 25.4 * 200), int(210 / 25.4 * 200))


@pytest.mark.parametrize("ending", ["svg", "png"])
def test_only_the_file_that_was_named_is_replaced(ending):
    first, second = Path(f"hill.{ending}"), Path(f"hill-2.{ending}")
    first.write_text("an earlier print")
    second.write_text("my own drawing")
    with pytest.raises(kit.BadFile, match=f"would replace hill-2.{ending}.*Choose another name"):
        kit.print_out(HILL, first, sheet="templates")
    assert (first.read_text(), second.read_text()) == ("an earlier print", "my own drawing")
    second.unlink()
    for _ in range(2):
        assert kit.print_out(HILL, first, sheet="templates") == [first, second]
    assert first.read_bytes() != b"an earlier print"


def test_further_pages_of_an_image_are_numbered():
    paths = kit.print_out(HILL, "out/hill.svg", sheet="Templates", pieces="hill 112")
    assert paths == [Path("out/hill.svg"), Path("out/hill-2.svg")]
    assert "tile 2 of 2" in paths[1].read_text(encoding="utf-8")


def test_only_its_own_briefing_names_a_sides_stands():
    battle = kit.load(SAVES / "megablitz-1.json")
    papers = papers_for(battle)
    shared, red = (" ".join(w.text for w in words_on(pages_of(papers, "", "all", side))) for side in (None, "red"))
    assert ["Fusiliers" in text for text in (shared, red)] == [False, True]
    assert "Fusiliers" not in " ".join(each.text for each in words_on(pages_of(papers, "", "briefing", "blue")))


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"sheet": "briefing"}, "A table without a game has no briefing to print. Choose set-up or templates."),
        ({"sheet": "tempaltes"}, "Did you mean 'templates'"),
        ({"paper": "leter"}, "Did you mean 'letter'"),
        ({"sheet": "templates", "pieces": ["Hill 12"]}, "Did you mean 'Hill 112'"),
        ({"sheet": "templates", "pieces": []}, "No piece is chosen"),
        ({"sheet": "templates", "pieces": [[1]]}, "no piece called"),
        ({"pieces": "Hill 112"}, "Choose the sheet 'templates'"),
    ],
)
def test_a_refusal_gives_the_mend_and_writes_nothing(options, said):
    with pytest.raises(kit.Illegal, match=said):
        kit.print_out(HILL, "a.pdf", **options)
    assert list(Path().iterdir()) == []


def test_the_command_prints_and_spares_the_save(capsys):
    raid = str(SAVES / "flames_of_war.chart-1.json")
    assert zerzura("print", raid, "-o", "a.pdf", "--sheet", "MARKERS", "--paper", "letter") == 0
    assert text_of("a.pdf").count("Uncharted") == 6
    assert pypdfium2.PdfDocument("a.pdf")[0].get_size() == pytest.approx((8.5 * 72, 11 * 72))
    kit.save(HILL, "hill-2.svg")
    for arguments, said in [
        (["hill-2.svg", "-o", "./hill-2.svg"], "the save itself"),
        (["hill-2.svg", "-o", "hill.svg", "--sheet", "templates"], "would replace hill-2.svg"),
        (["hill-2.svg", "-o", "a.doc"], ".pdf, .svg or .png"),
        (["hill-2.svg", "-o", "a.pdf/b.pdf"], "can't be written"),
        (["gone.json", "-o", "b.pdf"], "no such file"),
        ([raid, "-o", "b.pdf", "--sheet", "briefing"], "attacker or defender"),
    ]:
        assert zerzura("print", *arguments) == 1
        assert said in capsys.readouterr().err
    assert kit.load("hill-2.svg") == HILL
    assert sorted(path.name for path in Path().iterdir()) == ["a.pdf", "hill-2.svg"]


@pytest.mark.parametrize("at", [(1, 1), (36, 0.6), (71, 47), (1, 24), (71, 1)])
def test_a_tag_at_an_edge_stays_on_the_table_and_off_its_token(at):
    token = Mark(rectangle(at, 2, 1.2), Role(fill="blue", layer=Layer.TOKENS), "Long Range Desert Group", key="LRDG")
    scene = Scene(72, 48, (token,))
    ((x, y, text, _, size, *_),) = scene.labels
    tag = rectangle((x, y), TextPath((0, 0), text, size).get_extents().width * scene.pixel, size * scene.pixel)
    assert shapely.box(0, 0, 72, 48).covers(tag)
    assert 0 < tag.distance(token.shape) < 1


def test_a_pdf_asks_not_to_be_scaled():
    kit.print_out(HILL, "a.pdf")
    assert not pypdfium2.raw.FPDF_VIEWERREF_GetPrintScaling(pypdfium2.PdfDocument("a.pdf").raw)


def test_buildings_gaps_and_bends_have_points_to_measure_to():
    house, gap = (
        kit.Part("building", shapely.box(51, 31, 54, 33)),
        kit.Part("gap", shapely.LineString([(8, 40), (11, 40)])),
    )
    road = shapely.LineString([(0, 5), (30, 5), (30, 30)]).buffer(1, cap_style="flat", join_style="mitre")
    pieces = [
        kit.Piece("Village", "village", shapely.box(50, 30, 58, 38), parts=[house]),
        kit.Piece("Wadi", "wadi", shapely.box(4, 40, 20, 44), parts=[gap]),
        kit.Piece("Road", "road", road),
    ]
    kit.print_out(kit.Table(72, 48, pieces=pieces), "a.pdf")
    text = text_of("a.pdf")
    assert re.search(r'1C building 21" from east 1[57]" from north 18" from east 1[57]" from north', text)
    assert '2C gap 8" from west 8" from north 11" from west 8" from north' in text
    assert re.search(r'3C bend (31" from west 4"|29" from west 6") from south', text)
    assert re.findall(r"\b\d[C-Z]\b", text) == ["1C", "2C", "3C"] * 2  # on the map, and in the list


def test_a_letter_that_dejavu_lacks_is_printed_in_a_font_of_the_machines(tmp_path, monkeypatch):
    """The font has one letter, a solid block, which inks far more than the hollow box of a missing one."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    for corner in [(0, 900), (900, 900), (900, 0)]:
        pen.lineTo(corner)
    pen.closePath()
    font = FontBuilder(1000, isTTF=True)
    font.setupGlyphOrder([".notdef", "block"])
    font.setupCharacterMap({ord("丘"): "block"})
    font.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "block": pen.glyph()})
    font.setupHorizontalMetrics({".notdef": (1000, 0), "block": (1000, 0)})
    font.setupHorizontalHeader(ascent=900, descent=-100)
    font.setupNameTable({"familyName": "Block", "styleName": "Regular", "psName": "Block"})
    font.setupOS2()
    font.setupPost()
    font.save(path := str(tmp_path / "block.ttf"))
    monkeypatch.setattr("matplotlib.font_manager.findSystemFonts", lambda: [path])
    monkeypatch.setattr(picture, "_installed", cache(picture._installed.__wrapped__))
    inked = []
    for letter in "丘岡":
        kit.print_out(kit.Table(72, 48), "a.pdf", title=letter * 10)
        title = pypdfium2.PdfDocument("a.pdf")[0].render(grayscale=True).to_numpy()[30:52]
        inked.append((title < 100).sum())
    assert inked[0] > 10 * 12 * 12 > inked[1]


def test_the_set_up_sheet_shades_and_measures_a_missions_deployment_areas():
    mission = flames_of_war.read_mission(ROOT / "examples/mission-rearguard.toml")
    planned, played = design.Design(HILL), flames_of_war.example(mission)
    planned.do(design.SetMission(mission))
    played.set_up()
    for game in planned, flames_of_war.example(mission), played, flames_of_war.scorekeeper(played):
        text = printed(game)
        assert "attacker deploys defender deploys" in text  # the map's legend
        assert 'The attacker deploys within 8" of the south edge.' in text
