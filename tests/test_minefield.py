"""The sixth game gets everything from the kit, and adds nothing to it."""

import re
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import strategies as st

import kit
from examples import minefield
from examples.minefield import Dash, DashDesk, Drive
from tests.hands import gesture, press, words
from tests.promises import promises_test

drives = st.builds(Drive, st.sampled_from(["Able", "baker", "Dog"]), st.tuples(st.floats(-1, 20), st.floats(5, 20)))
test_promises = promises_test(st.builds(Dash, st.integers(0, 99)), lambda _: drives, examples=5, odds_of=Drive)


def test_it_is_small_and_uses_only_public_names():
    source = Path(minefield.__file__).read_text()
    assert len(source.splitlines()) < 150
    assert not re.search(r"(from|import) kit\.", source)


def test_the_odds_come_from_the_rule():
    assert Dash().odds(Drive("Able", (12, 18)), lambda state: state.wrecks) == {
        (): Fraction(4, 6),
        ("Able",): Fraction(2, 6),
    }


def test_the_desk_has_the_map_undo_odds_and_saves():
    desk = DashDesk(Dash())
    gesture(desk, "drop", key="Charlie", by=[11, 0])
    assert 'That is 11.00", and a truck drives 10" (assumed)' in words(desk)
    press(desk, "Real dice", "Able east, 67%", "2")
    assert "Able hits a mine" in words(desk)
    press(desk, "File", "Save", "Undo")
    assert (desk.game.state.wrecks, kit.load("saves/My game.json").state.wrecks) == ((), ("Able",))
    desk.close()


@pytest.mark.parametrize(("write", "name"), [(kit.write_report, "dash.html"), (kit.print_out, "dash.svg")])
def test_it_gets_papers_too(write, name):
    dash = Dash()
    dash.do(Drive("Charlie", (8, 6)))
    write(dash, name)
    assert "Charlie" in Path(name).read_text(encoding="utf-8")
