"""The papers for a table and a mission of the player's own."""

import shapely

import kit
from kit.games import flames_of_war as fow
from kit.games.flames_of_war.papers.battle import BattlePapers


def papers_on(*pieces, **words):
    return BattlePapers(fow.example("free-for-all", table=kit.Table(72, 48, pieces=pieces, **words)))


def test_a_thin_piece_that_bends_is_measured_along_itself():
    road = shapely.LineString([(10, 10), (40, 10), (40, 30)]).buffer(1, cap_style="flat", join_style="mitre")
    hill = shapely.Polygon([(50, 20), (62, 20), (62, 24), (56, 28), (50, 24)])
    rows = papers_on(kit.Piece("Lane", "road", road), kit.Piece("Knoll", "hill", hill)).packing_list()[0].rows
    assert {name: size for _, name, size in rows} == {"Lane": '50 × 2"', "Knoll": '12 × 8"'}


def test_a_title_with_no_notes_is_not_an_empty_heading():
    assert [(each.heading, each.paragraphs) for each in papers_on(title="Le Mesnil").notes()] == [
        ("The table", ["Le Mesnil"])
    ]


def test_a_plan_that_is_saved_at_turn_1_still_shows_where_each_side_deploys():
    papers = papers_on()
    papers.game.set_up()
    assert papers.game.turn == 1
    assert {"attacker deploys", "defender deploys"} <= {mark.role.name for mark in papers.scene().marks}
