"""The templates, the rosters' own rules, and each desk's buttons."""

import json
from pathlib import Path

import pytest

import kit
from kit.games import flames_of_war, megablitz, mortem
from kit.games.flames_of_war import chart, design, fort
from tests.hands import enter, find, press, upload, widgets, words
from tests.outside import ROOT

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

EXAMPLES = ROOT / "examples"
FORCE = "platoon,points,skill,count,mobility,armour\n"
STANDS = "side,formation,stand,role,sp,x,y,depot\n"


def sheet(text):
    Path("s.csv").write_text(text, encoding="utf-8")
    return "s.csv"


def downloads(desk, label):
    """The files that the buttons with a label leave on the disk."""
    files = [each.give() for each in widgets(desk) if getattr(each, "label", None) == label]
    for name, content in files:
        Path(name).write_bytes(content)
    return [Path(name) for name, _ in files]


def upload_template(desk, label):
    template = downloads(desk, "Template")[0]
    upload(desk, label, template.name, template.read_bytes())


def test_the_terrain_template_is_a_legal_table_with_six_hazards():
    table = kit.Table(72, 48, pieces=kit.read_terrain(EXAMPLES / "terrain.csv"))
    raid = chart.Raid(table, (flames_of_war.read_force(EXAMPLES / "force.csv"), chart.example().state.forces[1]))
    assert len({table[name].kind for name in raid.state.hazards}) == 6
    assert design.Design(table).faults == []


def test_a_platoon_is_carried_down_and_its_ratings_given_once():
    force = flames_of_war.read_force(sheet(FORCE + 'Red,"1,500 pts",Veteran,2,Half Tracked,1\n,,,,jeep,-\nTotal,1500'))
    [red] = force.platoons
    assert (force.name, red.points, red.skill) == ("s", 1500, "veteran")
    assert [(team.mobility, team.armour) for team in red.teams] == [("half-tracked", 1)] * 2 + [("jeep", None)]
    with pytest.warns(UserWarning, match="count once for Red. No points are given for Blue"):
        assert flames_of_war.read_force(sheet(FORCE + "Red,90,,,jeep\nRed,90,,,wheeled\nBlue,,,,jeep")).points == 90


def test_a_bad_force_gives_every_fault():
    with pytest.raises(kit.BadFile) as error:
        flames_of_war.read_force(
            sheet(FORCE + "Red,90,vetran,2.5,jeep\nRed,80,,,infantry,2\nBig,,,40,jeep\n,,,,jeep\nA,,,,infantry,2")
        )
    for fault in (
        "row 2, column skill, 'vetran'.*Did you mean 'veteran'",
        "row 2, column count, '2.5': Type a whole number",
        "row 3, column points, '80': Row 2 gives 90",
        "row 4, column platoon, 'Big': It has 41 teams",
        "row 6, column armour, '2'.*no vehicle",
    ):
        assert error.match(fault)


def test_a_bad_order_of_battle_gives_every_fault():
    rows = (
        "blue,A,Guns,combat,0,5,,Trucs\n,,Trucks,logistic,1\nblue,A,guns,hq,1\nred,B,Wing,fighter,1,5,5\n,,Red 7,hq,1"
    )
    with pytest.raises(kit.BadFile) as error:
        megablitz.read_formations(sheet(STANDS + rows))
    for fault in (
        "row 2, column sp, '0'",
        "row 2, column y: It has no value. Give both",
        "row 2, column depot, 'Trucs'.*Did you mean 'Trucks'",
        "row 4, column stand, 'guns': That name is already in row 2",
        "row 5: Wing waits at a base",
        "row 6: 'Red 7' is how a stand is known",
    ):
        assert error.match(fault)


def test_a_sides_order_of_battle_holds_nothing_of_the_other():
    battle = kit.load(EXAMPLES / "megablitz-second-dawn.json")
    megablitz.write_formations(battle, "side.csv", side="Red")
    megablitz.write_formations(battle.view("red"), "view.csv")
    assert Path("side.csv").read_bytes() == Path("view.csv").read_bytes()
    assert "blue" not in Path("view.csv").read_text(encoding="utf-8").lower()
    read = {stand.name: (stand.sp, stand.at) for each in megablitz.read_formations("view.csv") for stand in each.stands}
    assert read == {
        each.name: (each.sp, each.at) for each in battle.state.stands if each.side == "red" and each.fighting
    }
    with pytest.raises(kit.Illegal, match="no stands to write"):
        megablitz.write_formations(battle.view("red"), "spy.csv", side="blue")


def test_the_file_tab_opens_its_template_and_hands_out_the_log_and_the_terrain():
    desk = chart.desk()
    press(desk, "File")
    upload_template(desk, "Upload")
    assert "terrain.csv has 11 pieces" in words(desk)
    assert "Wadi Sura" not in desk.game.state.table
    press(desk, "Open this table", "File")
    table = desk.game.state.table
    assert (table.width, table.depth, table["Wadi Sura"].centre) == (72, 48, pytest.approx((20, 33)))
    log, terrain = downloads(desk, "CSV")
    assert (log.name, log.read_text("utf-8-sig")[:9]) == ("My game log.csv", "step,turn")
    for file in (terrain, downloads(desk, "Excel")[1], *downloads(desk, "GeoJSON")):
        assert kit.read_terrain(file) == list(table)


@pytest.mark.parametrize("header", ["name,kind,x (cm),y (cm),width (cm),depth (cm)", "name,kind,x,y,width,depth"])
def test_a_sheet_in_centimetres_suggests_a_metric_table(header):
    desk = flames_of_war.designer()
    press(desk, "Table", "Sheet")
    upload(desk, "Upload terrain", "m.csv", f"{header}\nHill,hill,150,60,30,20".encode())
    assert find(desk, "Usual").value == "180 × 120 cm"
    enter(desk, "Width", 200.0)
    press(desk, "Open this table")
    assert desk.game.table == kit.Table(
        200, 120, "cm", kit.read_terrain(sheet(f"{header}\nHill,hill,150,60,30,20"), "cm")
    )


def test_pieces_that_a_game_refuses_are_named_by_row_and_nothing_changes():
    desk = fort.desk()
    before = desk.game.state
    press(desk, "File")
    upload(
        desk,
        "Upload",
        "t.csv",
        b"name,kind,x,y,width,depth\nA,lava,9,9,4,4\n<b>x</b>,wood,1,9,4,4\nC,wood,20,20,4,4",
    )
    press(desk, "Open this table")
    assert "t.csv, row 2: There is no" in words(desk)
    assert "t.csv, row 3: <b>x</b> is off the table" in words(desk)
    press(desk, "Cancel")
    assert desk.game.state == before
    assert find(desk, "Saves")


def test_a_real_map_is_fitted_and_what_is_left_out_is_told():
    desk = megablitz.designer()
    corners = [[23.9, 32], [23.92, 32], [23.92, 32.01], [23.9, 32]]
    geometries = [{"type": "Polygon", "coordinates": [corners]}, {"type": "Point", "coordinates": corners[0]}]
    features = [{"type": "Feature", "properties": {}, "geometry": each} for each in geometries]
    press(desk, "File")
    upload(desk, "Upload", "map.json", json.dumps({"type": "FeatureCollection", "features": features}).encode())
    enter(desk, "Kind", "wood")
    press(desk, "Open this table")
    assert "feature 2 is a point" in words(desk)
    assert desk.game.table["Wood"].shape.bounds[::2] == pytest.approx((2.4, 117.6))


def test_the_designers_collection():
    desk = flames_of_war.designer()
    press(desk, "Table", "My collection")
    upload(desk, "Upload a collection", "c.csv", b"kind,width,depth\nhill,4,4\nvolcano,4,4")
    press(desk, "Use this collection")
    assert "c.csv, row 3: There is no kind of terrain called 'volcano'" in words(desk)
    press(desk, "Cancel")
    upload_template(desk, "Upload a collection")
    assert "now the 11 pieces" in words(desk)
    assert kit.read_collection(downloads(desk, "Excel")[0]) == list(desk.plan.collection)
    press(desk, "Lay out a table from my collection")
    assert {piece.name for piece in desk.plan.collection} <= {piece.name for piece in desk.game.table}


def test_mortems_collection():
    desk = mortem.desk()
    press(desk, "Size", "My collection")
    upload(desk, "Upload a collection", "c.csv", b"kind,width,depth\nwoods,30,30")
    press(desk, "Use this collection")
    upload_template(desk, "Upload a collection")
    owned = desk.game.state.collection
    assert (
        owned
        == mortem.Collection.read(EXAMPLES / "mortem-collection.csv")
        == mortem.Collection.read(downloads(desk, "CSV")[0])
    )
    sizes = owned.sizes()
    assert (sizes.compulsory | sizes.optional).all()


def test_forces_on_the_raids_desk_and_the_sieges():
    template = flames_of_war.read_force(EXAMPLES / "force.csv")
    raid = chart.desk()
    upload_template(raid, "Upload a force")
    assert raid.game.state.forces[0] == template
    siege = fort.desk()
    press(siege, "Forces")
    upload(siege, "Upload a force", "f.csv", b"platoon,mobility,skil\nSappers,infantry,veteran")
    assert "'skil' is not read" in words(siege)
    upload_template(siege, "Upload a force")
    assert siege.game.state.forces[0] == template == flames_of_war.read_force(downloads(siege, "Excel")[0])


def test_megablitzs_templates_replace_the_table_and_the_sides_that_they_list():
    desk = megablitz.desk(view="umpire")
    reds = [stand for stand in desk.game.state.stands if stand.side == "red"]
    press(desk, "Edit", "Sheet")
    upload(desk, "Upload a sheet", "b.csv", (STANDS + "blue,A,Guns,combat,2,500,5\n,,Militia,hq,1").encode())
    assert "row 2: (500, 5) is off the table" in words(desk)
    assert "row 3" not in words(desk)  # only Red has a Militia
    assert not desk.game.steps
    upload(
        desk,
        "Upload a sheet",
        "b.csv",
        (STANDS + "blue,A,Guns,combat,2,5,5,Trucks\n,B,Trucks,logistic,1").encode(),
    )
    assert [each.name for each in desk.game.state.stands] == [*(each.name for each in reds), "Guns", "Trucks"]
    press(desk, "File")
    upload_template(desk, "Upload")
    press(desk, "Open this table", "Edit")
    upload_template(desk, "Upload a sheet")
    assert "River Lys" in desk.game.state.table
    assert (
        megablitz.read_formations(downloads(desk, "CSV")[0])
        == megablitz.read_formations(EXAMPLES / "megablitz-order-of-battle.csv")[:2]
    )


@pytest.mark.parametrize("table", [kit.Table(72, 48), kit.Table(180, 120, "cm")])
@pytest.mark.parametrize("slip", ["106", "1600", "-16"])
def test_one_slip_is_named_by_its_row_and_changes_neither_table_nor_unit(table, slip):
    desk = flames_of_war.designer(table)
    rows = f"name,kind,x,y,width,depth\nA,hill,16,14,12,8\nB,wood,40,30,8,6\nC,hill,60,12,2,2\nD,crops,{slip},40,8,6"
    press(desk, "File")
    upload(desk, "Upload", "t.csv", rows.encode())
    assert find(desk, "Unit").value == table.unit
    enter(desk, "Unit", "in")
    assert find(desk, "Usual").value == "6 × 4 ft"
    assert "Off this table: row 5." in words(desk)
    press(desk, "Open this table")
    assert "t.csv, row 5: D is off the table" in words(desk)
