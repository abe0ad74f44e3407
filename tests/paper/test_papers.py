"""Every game's papers: whole at every step, true to the sheets and the house rules, and free of others' secrets."""

from dataclasses import astuple
from functools import partial
from pathlib import Path

import pytest

import kit
from kit.games import megablitz as mb
from kit.games import memoir, mortem
from kit.games.flames_of_war import chart, design, fort
from kit.games.flames_of_war.chart import AmendRules
from kit.maker import Layer, Mark, Papers
from kit.paper.layout.page import Paper, Words
from kit.paper.markers import marker_pages
from kit.paper.papers import papers_of
from tests.games.megablitz.players import disguised, skirmish
from tests.outside import starting_at

SAVES = Path(__file__).parents[1] / "saves"
KINDS = sorted(path.stem for path in SAVES.glob("*.json") if not path.stem.startswith("table"))
GUIDES = {"hazards may go here", "may deploy here", "no objectives", "the piece may lie here", "objection"}


def cells(sections):
    """Each table's rows by their first cell, under its heading."""
    return {each.heading: {row[0]: tuple(row[1:]) for row in each.rows} for each in sections}


def text(sections):
    return " ".join(str(astuple(section)) for section in sections)


def drawn(scene):
    return [(mark.shape.wkt, mark.role, mark.label, mark.tip, mark.key) for mark in scene.marks]


@pytest.mark.parametrize("save", KINDS)
def test_papers_are_whole_and_clean_from_the_first_step_to_the_last(save):
    game = kit.load(SAVES / f"{save}.json")
    assert type(papers_of(game)) is not Papers
    for step in {*range(12), game.position // 2, game.position} & game.history().keys():
        game.goto(step)
        papers = papers_of(game)
        briefings = [papers.briefing(side) for side in papers.sides]
        assert all([papers.title, papers.reference(), papers.score(), *briefings])
        for section in (*papers.set_up(), *papers.reference(), *papers.score(), *(s for b in briefings for s in b)):
            assert {len(row) for row in section.rows} <= {len(section.header)}, section.heading
            assert "_" not in text([section])
        marks = papers.scene().marks if papers.has_map else ()
        assert not [mark for mark in marks if mark.role.name in GUIDES or mark.role.layer is Layer.ALERT]


def test_an_empty_table_has_papers():
    forces = chart.example().state.forces
    games = [chart.Raid(kit.Table(72, 48), forces), fort.Siege(kit.Table(72, 48), forces), design.Design()]
    for game in (*games, mb.Battle(kit.Table(90, 60, "cm")), memoir.Battle(), mortem.Layout()):
        papers = papers_of(game)
        assert all([papers.scene().marks, papers.reference(), papers.score(), *map(papers.briefing, papers.sides)])
    assert [marker.title for marker in papers_of(games[0]).markers()[:7]] == ["Uncharted"] * 6 + ["Pinned"]


def test_the_raids_card_has_the_sheets_tables_in_the_tables_unit():
    card = cells(papers_of(chart.example(unit="cm")).reference())
    assert card["Results: the first that applies"]["Minor victory"] == (
        "The attacker has charted and brought home at least 4 hazards",
        "Attacker, 4–3",
    )
    assert card["Movement"]["Jeep"] == ("40 cm", "30 cm", "10 cm")
    assert card["Movement"]["Light tank (assumed)"] == ("40 cm", "40 cm", "20 cm")
    assert card["Ratings"]["Skill test"] == ("5+", "4+", "3+")
    assert card["Stock weapons (assumed)"]["Heavy MG"] == ("60 cm", 6, 2, "6")
    assert "House rules in force" not in card


def test_a_house_rule_changes_the_card_and_is_marked():
    raid = chart.example()
    faces = ["fresh water", "salt water", "salt water", "salt water", "salt water", "fresh water"]
    raid.do(AmendRules({"move_jeep": [18, 12, 4.25], "faces_oasis": faces, "mine_firepower": 3}))
    sections = papers_of(raid).reference()
    assert cells(sections)["Movement"]["Jeep (house rule)"] == ('18"', '12"', '4.25"')
    oasis = [row[1:3] for section in sections for row in section.rows if row[0] == "Oasis (house rule)"]
    assert oasis == [("never", "Destroyed"), ("2-5", "Salt water"), ("1, 6", "Fresh water")]
    assert cells(sections)["House rules in force"]["Mine firepower"][-1] == "3"


def test_a_raids_briefing_lists_only_its_own_force_and_its_markers_name_the_hazards():
    raid = chart.example()
    raid.set_up()
    papers = papers_of(raid)
    attacker, defender = (text(papers.briefing(side) + papers.army_cards(side)) for side in papers.sides)
    assert ("Red Patrol" in attacker, "Red Patrol" in defender) == (True, False)
    assert ("Tank Platoon" in attacker, "Tank Platoon" in defender) == (False, True)
    assert "up to 1000 points" in defender
    assert [marker.lines[0] for marker in papers.markers()[:6]] == list(raid.hazards.index)


def test_the_megablitz_card_is_the_sheets():
    card = cells(papers_of(mb.example()).reference())
    assert card["Orders and movement"]["Light recce"] == ("0", "8/16", "-", "20/40", "30/50")
    assert card["Supply"]["Spent"][1:] == ("yellow", "SR", "starts no combat; SP halved in defence")
    assert list(card["Reconnaissance"]) == ["0 or less", "1-2", "3", "4", "5", "6", "7", "8 or more"]
    assert card["Scores to hit"]["Static"] == ("never", "never", "5+", "never", "never")


def test_memoirs_set_up_gives_every_piece_its_hex():
    game = memoir.example()
    rows = [row for each in papers_of(game).set_up() if each.heading in ("Tiles", "Units") for row in each.rows]
    assert sum(row[-2] for row in rows) == len(game.board.pieces)
    for at, unit in game.board.units.items():
        assert any(row[0].startswith(str(unit)) and str(at) in row[-1] for row in rows)


def test_pactos_card_measures_in_half_base_widths():
    card = cells(papers_of(mortem.Layout(scale="pacto")).reference())
    assert card["Sizes"]["Compulsory"] == ("6 HBW (12 cm)", "10 HBW (20 cm)")


@pytest.mark.parametrize("phase", ["movement", "combat", "resupply", "place new orders"])
def test_battles_that_differ_only_in_reds_secrets_have_the_same_papers_but_for_red_and_the_umpire(phase):
    def everything(state, side):
        papers = papers_of(starting_at(mb.Battle, state))
        briefing = papers.briefing(side) if side in papers.sides else None
        shared = papers.title, papers.subtitle, papers.set_up(), papers.reference(), papers.markers()
        return shared, briefing, drawn(papers.scene(side)), papers.log(side), papers.score(side), papers.moment(side)

    game = skirmish()
    game.do(mb.PlaceOrder("Ours", "mobile"))
    game.skip_to(phase)
    twin = disguised(game.state, 7)
    alike = {side: everything(game.state, side) == everything(twin, side) for side in (None, "blue", "red", "umpire")}
    assert alike == {None: True, "blue": True, "red": False, "umpire": False}


@pytest.mark.parametrize(
    ("example", "key", "value", "usual", "changed"),
    [
        (fort.example, "door_draws_fire", True, "takes no defensive fire", "first takes defensive fire"),
        (fort.example, "man_packed_at_rifle_ports", True, "packed guns from gun ports", "packed guns from rifle ports"),
        (fort.example, "port_arc", 90, "covers 180°", "covers 90°"),
        (mb.example, "scout_pays_for_8", False, "exact SP, recce loses", "exact SP, any counter-recce loses"),
        (mb.example, "halves_round_up", False, "rounded up", "rounded down"),
        (mb.example, "repeats_carry_over", False, "target in unbroken turns", "target in the same turn"),
        (mb.example, "pol_stops_all", True, "cuts off only its motorised", "cuts off all of it"),
        (partial(memoir.Battle, cycle="random"), "stars_stop", False, "Stars stop", "Stars don't stop"),
        (partial(memoir.Battle, cycle="random"), "steps_on", False, "then move on a step", "then roll to leave"),
    ],
)
def test_a_card_words_each_reading_as_the_house_rules_have_it(example, key, value, usual, changed):
    game = example()
    cards = [text(papers_of(game).reference())]
    game.do(AmendRules({key: value}))
    cards.append(text(papers_of(game).reference()[:-1]))  # the last section lists the change
    assert [(usual in card, changed in card) for card in cards] == [(True, False), (False, True)]


def test_supply_markers_are_printed_in_the_sheets_colours_with_titles_that_can_be_read():
    (page,) = marker_pages(papers_of(mb.example()).markers(), "Megablitz", Paper.A4)
    fills = {item.role.fill for item in page.items if isinstance(item, Mark)}
    assert {"blue", "pink", "alert", "yellow"} <= fills
    inks = {item.text: item.type.ink for item in page.items if isinstance(item, Words)}
    assert [inks[title] for title in ("Low", "Isolated", "Cut Off", "Spent")] == ["paper", "ink", "paper", "ink"]
