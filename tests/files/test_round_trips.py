"""What the writers write, the readers read back; and a damaged file only ever raises `BadFile`."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from functools import cache, lru_cache
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

import kit
from kit.games import flames_of_war, megablitz, mortem
from kit.games.flames_of_war import Force, Platoon, Team, chart
from kit.games.megablitz import Formation, Stand
from tests.outside import ROOT

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

AWKWARD = ["<b>x</b>", "</script>", "$x$", "=1+1", "../x", "Côte 112", "'=1", "-2", "+3", "@a", "007", "NA", "#N/A"]
AWKWARD += ['8" gun', "a,b;c|d", "_x0041_", "TRUE", "1/2", "Total", "name"]
SHEETS = [".csv", ".xlsx"]
FEW = settings(max_examples=15)


def fold(name):
    """Names that differ only in case, the spelling of accents or dashes count as one."""
    return re.sub(r"[\s_-]+", " ", unicodedata.normalize("NFKC", name).casefold()).strip()


def any_word(like):
    """Each of the rulebook's words for something, given one of them as the kit holds it."""
    return st.sampled_from(type(like))


TEAM, STAND = Team("Rifles", "infantry", base="small", rank="command"), Stand("Guards", order="static")
PLATOON = Platoon("First", [TEAM])

letters = st.characters(categories=["L", "N", "P", "S"])
names = st.sampled_from(AWKWARD) | st.text(letters, min_size=1, max_size=8)
places = st.floats(-50, 200)
sizes = st.floats(0.5, 30) | st.integers(1, 30)


@st.composite
def outlines(draw):
    x, y, width, depth = draw(places | st.integers(0, 99)), draw(places | st.integers(0, 99)), draw(sizes), draw(sizes)
    box, disc = shapely.box(x, y, x + width, y + depth), shapely.Point(x, y).buffer(width, quad_segs=2)
    ring, far = disc.difference(shapely.Point(x, y).buffer(width / 3, quad_segs=1)), shapely.box(300, 0, 301, 1)
    return draw(st.sampled_from([box, disc, ring, shapely.MultiPolygon([box, far])]))


lines = st.builds(lambda x, y, length: shapely.LineString([(x, y), (x + length, y)]), places, places, sizes)
kinds = names.filter(lambda name: "_" not in name)
pieces = st.builds(
    kit.Piece,
    names,
    kinds,
    outlines(),
    parts=st.lists(
        st.builds(kit.Part, kinds, outlines() | lines | st.builds(shapely.Point, places, places)), max_size=2
    ),
)


@pytest.mark.parametrize("ending", [*SHEETS, ".geojson"])
@FEW
@given(
    st.lists(pieces, min_size=1, max_size=3, unique_by=lambda piece: fold(piece.name)), st.sampled_from(["in", "cm"])
)
def test_terrain_and_collections(ending, pieces, unit):
    kit.write_terrain(pieces, path := f"t{ending}", unit)
    assert kit.read_terrain(path, unit) == kit.read_collection(path, unit) == pieces
    other, factor = ("cm", 2.54) if unit == "in" else ("in", 1 / 2.54)
    for old, new in zip(pieces, kit.read_terrain(path, other), strict=True):
        assert new.shape.bounds == pytest.approx([side * factor for side in old.shape.bounds], abs=1e-8)


@pytest.mark.parametrize("ending", [*SHEETS, ".geojson"])
def test_a_raids_table_with_its_banks_and_gaps(ending):
    table = chart.example(unit="cm").state.table
    kit.write_terrain(table, f"t{ending}")
    assert any(piece.parts for piece in table)
    assert kit.Table(180, 120, "cm", kit.read_terrain(f"t{ending}", "cm")) == table


def test_a_sheet_keeps_measurements_that_a_player_can_edit():
    kit.write_terrain(kit.read_terrain(ROOT / "examples/terrain.csv"), "t.csv")
    assert "Wadi Sura,wadi,20,33,17,4,15,rectangle" in Path("t.csv").read_text(encoding="utf-8")
    assert "Broken Ground,uneven ground,15,14,10,6,-12,ellipse" in Path("t.csv").read_text(encoding="utf-8")


def test_a_mortem_collection_in_inches():
    owned = mortem.Collection.read(ROOT / "examples/mortem-collection.csv", "in")
    kit.write_terrain(owned, "c.xlsx")
    assert mortem.Collection.read("c.xlsx", "in") == owned
    assert mortem.Collection.read("c.xlsx")["Hamlet"].shape.area == pytest.approx(28 * 26)


figures = st.floats(0, 1000).map(lambda inches: round(inches, 3)), st.integers(0, 12), st.integers(0, 30)
stat_lines = st.builds(flames_of_war.Weapon, names | st.just("gun"), *figures, st.integers(1, 7))
weapons = st.lists(stat_lines | st.sampled_from(["rifle", "mg", "gun"]), max_size=3)


@st.composite
def teams(draw):
    mobility, few = draw(any_word(TEAM.mobility)), st.integers(0, 30)
    details = {"base": st.none() | any_word(TEAM.base), "top_armour": st.integers(0, 2), "weapons": weapons}
    details |= {"rank": st.none() | any_word(TEAM.rank), "recce": st.booleans(), "shield": st.booleans()}
    if mobility.arm == "vehicles":
        details |= {"carries": st.integers(0, 3), "tows": st.booleans(), "portee": st.booleans()}
        details |= {"armour": few, "side_armour": st.none() | few} if draw(st.booleans()) else {}
    return [draw(st.builds(Team, names, st.just(mobility), **details))] * draw(st.integers(1, 3))


troops = st.lists(teams(), min_size=1, max_size=3).map(lambda sorts: [team for sort in sorts for team in sort])
rated = any_word(PLATOON.skill), any_word(PLATOON.motivation)
platoons = st.builds(Platoon, names, troops, st.integers(0, 100_000), *rated, independent=st.booleans())
lists = st.lists(platoons, min_size=1, max_size=3, unique_by=lambda platoon: fold(platoon.name)[:1])


@pytest.mark.parametrize("ending", SHEETS)
@FEW
@given(st.builds(Force, names, lists, any_word(Force("Any").type)))
def test_forces(ending, force):
    flames_of_war.write_force(force, f"f{ending}")
    assert flames_of_war.read_force(f"f{ending}") == force


@st.composite
def orders_of_battle(draw):
    depot, stand, flight, blue, red = draw(st.lists(names, min_size=5, max_size=5, unique_by=fold))
    few, at = st.integers(1, 40), st.none() | st.tuples(places, places)
    details = {"quality": any_word(STAND.quality), "order": any_word(STAND.order), "lost": few}
    details |= dict.fromkeys(["amphibious", "heavy", "vision_aids"], st.booleans()) | {"depot": st.just(depot)}
    fighter = draw(st.builds(Stand, st.just(stand), st.just("recce"), few, any_word(STAND.mobility), at, **details))
    supply = Stand(depot, "logistic", at=draw(at), log=draw(few), pol=draw(few), nights=draw(few))
    return [Formation(blue, "blue", [fighter, supply]), Formation(red, "red", [Stand(flight, "fighter")])]


@pytest.mark.parametrize("ending", SHEETS)
@FEW
@given(orders_of_battle(), st.sampled_from(["in", "cm"]))
def test_orders_of_battle(ending, formations, unit):
    megablitz.write_formations(formations, f"o{ending}", unit=unit)
    assert megablitz.read_formations(f"o{ending}", unit) == formations


@pytest.mark.parametrize("ending", [*SHEETS, ".geojson"])
def test_awkward_names_round_trip(ending):
    pieces = [kit.Piece(name, "hill", shapely.box(0, 0, 4, 4)) for name in AWKWARD]
    kit.write_terrain(pieces, f"t{ending}")
    assert [piece.name for piece in kit.read_terrain(f"t{ending}")] == AWKWARD


def test_no_text_becomes_a_formula():
    frame = pd.DataFrame({"=head": AWKWARD, "n": -1.5})
    kit.write_sheet(frame, "s.xlsx")
    cells = [row[0] for row in openpyxl.load_workbook("s.xlsx").active]
    assert [(cell.value, cell.data_type) for cell in cells] == [(name, "s") for name in ["=head", *AWKWARD]]
    kit.write_sheet(frame, "s.csv")
    rows = list(csv.reader(Path("s.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert not [name for name, _ in rows if name[0] in "=+-@"]
    assert rows[4] == ["'=1+1", "-1.5"]


@pytest.mark.parametrize("separator", ",;\t|")
def test_no_text_becomes_a_formula_whatever_separator_the_spreadsheet_expects(separator):
    starts = ("=", "+", "-", "@", " =", '"=', "'=")
    texts = [f"a{mark}{start}1+1{mark}" for mark in ",;\t|\r\n" for start in starts]
    for columns in ({"text": texts}, {"n": 7, "text": texts, "again": texts}):
        kit.write_sheet(pd.DataFrame(columns), "s.csv")
        with Path("s.csv").open(encoding="utf-8-sig", newline="") as file:
            cells = [cell.strip() for row in csv.reader(file, delimiter=separator) for cell in row]
        assert len(cells) > len(texts)
        assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]


def test_a_negative_number_and_the_text_after_it_do_not_make_a_sum():
    kit.write_sheet(pd.DataFrame({"n": [-1], "text": ["5+1"]}), "s.csv")
    assert Path("s.csv").read_text(encoding="utf-8-sig").splitlines() == ["n,text", '-1,"5+1"']


def test_names_with_a_formula_inside_come_back_as_they_were():
    names = ["a;=1+1;", "a;'=1+1", 'a; "-1"', "a|@b;+c", "' =1", "a;'b"]
    kit.write_terrain([kit.Piece(name, "hill", shapely.box(0, 0, 2, 2)) for name in names], "t.csv")
    assert [piece.name for piece in kit.read_terrain("t.csv")] == names
    assert '"a;\'=1+1;"' in Path("t.csv").read_text(encoding="utf-8-sig")


@pytest.mark.parametrize(("ending", "read"), [(".csv", pd.read_csv), (".xlsx", pd.read_excel)])
def test_a_log_comes_back_through_pandas(ending, read):
    log = kit.load(ROOT / "examples/raid-played.json").log
    kit.write_sheet(log, f"log{ending}")
    assert read(f"log{ending}", index_col="step", keep_default_na=False).to_dict() == log.to_dict()


def test_what_cannot_be_written_says_why_and_leaves_no_file():
    round_hill = [kit.Piece("Hill", "hill", shapely.Point(9, 9).buffer(5, quad_segs=1000))]
    with pytest.raises(kit.BadFile, match=r"row 2, column shape: .*32,767.*Write \.csv instead"):
        kit.write_terrain(round_hill, "t.xlsx")
    with pytest.raises(kit.BadFile, match=r"End it in \.csv, \.xlsx or \.geojson"):
        kit.write_terrain(round_hill, "t.xls")
    with pytest.raises(kit.Illegal, match="no pieces"):
        kit.write_terrain(kit.Table(72, 48), "t.csv")
    assert not list(Path().iterdir())
    kit.write_terrain(round_hill, "t.csv")
    assert kit.read_terrain("t.csv") == round_hill


# Damage.

EXAMPLES = ROOT / "examples"
READERS = {
    "terrain": (kit.read_terrain, kit.write_terrain),
    "mortem-collection": (kit.read_collection, kit.write_terrain),
    "force": (flames_of_war.read_force, flames_of_war.write_force),
    "megablitz-order-of-battle": (megablitz.read_formations, megablitz.write_formations),
}
SAVES = sorted(Path(__file__).parent.parent.glob("saves/*.json"))
JUNK = ['"', ",", ";", "\n", "\0", "(", "[", "{", "}", "=", "-", "1/0", "1e999", "1,234", "½", "<", "\\ud800", "NaN"]
JUNK += ["", "0", "-1", "1e308", "9" * 400, "null", "true", "[]", "{}", "[[]]", '""', '"x"', "POINT (1 1)", "x" * 99]

cuts = st.lists(
    st.tuples(st.integers(0, 10**6), st.sampled_from(["word", "word", "insert", "end"]), st.sampled_from(JUNK)),
    min_size=1,
    max_size=3,
)


@lru_cache(maxsize=8)
def words_in(content):
    return [each.span() for each in re.finditer(rb'"[\w ]*"(?!:)|-?[\d.]+|[A-Za-z]+(?![\w ]*":)', content)] or [(0, 0)]


def damaged(content, cuts):
    """Swapping a whole word or number keeps the syntax sound, so that the damage gets past the parser."""
    for where, how, junk in cuts:
        words = words_in(content)
        start, end = words[where % len(words)]
        rest = {"word": content[end:], "insert": content[start:], "end": b""}[how]
        content = content[:start] + junk.encode() + rest
    return content


def damaged_inside(content, cuts):
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(made := io.BytesIO(), "w") as new:
        victim = "xl/worksheets/sheet1.xml" if cuts[0][0] % 3 else old.namelist()[cuts[0][0] // 3 % len(old.namelist())]
        for name in old.namelist():
            new.writestr(name, damaged(old.read(name), cuts) if name == victim else old.read(name))
    return made.getvalue()


@cache
def sound_file(name, ending):
    read, write = READERS[name]
    write(
        read(EXAMPLES / f"{name}.csv")[:3] if ending == ".geojson" else read(EXAMPLES / f"{name}.csv"), f"sound{ending}"
    )
    return Path(f"sound{ending}").read_bytes()


def feed(read, name, content):
    """Any other exception fails the test."""
    Path(name).write_bytes(content)
    with warnings.catch_warnings(action="ignore"):
        try:
            read(name)
        except kit.BadFile as error:
            return [line for line in str(error).splitlines() if not line.startswith(name)]
    return []


@pytest.mark.parametrize(
    ("name", "ending"),
    [
        *((name, ending) for name in READERS for ending in SHEETS),
        ("terrain", ".geojson"),
        ("mortem-collection", ".geojson"),
    ],
)
@settings(max_examples=25)
@given(cuts=cuts, inside=st.booleans())
def test_a_damaged_sheet_raises_only_bad_file_and_names_itself(name, ending, cuts, inside):
    damage = damaged_inside if inside and ending == ".xlsx" else damaged
    assert feed(READERS[name][0], f"bad{ending}", damage(sound_file(name, ending), cuts)) == []


@given(cuts)
def test_damaged_house_rules_raise_only_bad_file(cuts):
    assert feed(chart.HouseRules.read, "bad.toml", damaged((EXAMPLES / "house-rules.toml").read_bytes(), cuts)) == []


@pytest.mark.parametrize("save", SAVES, ids=lambda path: path.stem)
@FEW
@given(cuts=cuts)
def test_a_damaged_save_raises_only_bad_file(save, cuts):
    assert feed(kit.load, "bad.json", damaged(save.read_bytes(), cuts)) == []


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx", "t.geojson"])
def test_a_deployment_area_keeps_its_side_whatever_it_is_called(name):
    areas = [
        kit.Piece("North", "deployment area", shapely.box(0, 36, 72, 48), side="attacker"),
        kit.Piece("Facing the enemy", "deployment area", shapely.box(0, 0, 72, 12), side="defender"),
    ]
    kit.write_terrain(areas, name)
    assert [area.side for area in kit.read_terrain(name)] == ["attacker", "defender"]


def test_a_side_is_read_as_typed_and_only_for_a_deployment_area():
    rows = "name,kind,x,y,width,depth,side\nA,deployment area,9,9,4,4,Attacker's.\nB,hill,9,9,4,4,north\n"
    Path("t.csv").write_text(f"{rows}Enemy,deployment area,9,9,4,4,")
    assert [piece.side for piece in kit.read_terrain("t.csv")] == ["attacker", None, "attacker"]
    Path("t.csv").write_text(f"{rows}C,deployment area,9,9,4,4,red")
    with pytest.raises(kit.BadFile, match="row 4: There is no side called 'red'"):
        kit.read_terrain("t.csv")


@pytest.mark.parametrize(("read_as", "written_as"), [("cm", "cm"), ("in", "in"), ("in", "cm")])
def test_an_oval_in_centimetres_is_written_as_an_oval(read_as, written_as):
    Path("t.csv").write_text("name,kind,x,y,width,depth,angle,shape,unit\nHill,hill,50.5,40,31,17,25,oval,cm")
    table = kit.Table(100, 100, read_as, kit.read_terrain("t.csv", read_as))
    kit.write_terrain(table, "t.csv", written_as)
    *lengths, angle, shape = Path("t.csv").read_text(encoding="utf-8-sig").splitlines()[1].split(",")[2:8]
    factor = 2.54 if written_as == "in" else 1
    assert [float(each) * factor for each in lengths] == pytest.approx([50.5, 40, 31, 17])
    assert (angle, shape) == ("25", "ellipse")
    assert read_as != written_as or kit.read_terrain("t.csv", read_as) == list(table)
