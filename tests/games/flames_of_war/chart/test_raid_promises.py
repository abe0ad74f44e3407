from hypothesis import strategies as st

from kit.games.flames_of_war import chart
from tests.games.flames_of_war.raids import piece
from tests.promises import promises_test

points = st.tuples(st.floats(-5, 77), st.floats(-5, 53))
offsets = st.tuples(st.floats(-9, 9), st.floats(-9, 9))


def games(seed, playing):
    raid = chart.example(seed)
    if playing:
        raid.set_up()
    return raid


def actions(raid):
    state = raid.state
    pieces = st.sampled_from([each.name for each in state.table])
    if state.turn == 0:
        return st.one_of(
            st.just(raid.suggestion()),
            st.just(chart.EndStep()),
            st.builds(chart.Shift, pieces, offsets, turn=st.floats(-90, 90), part=st.none() | st.integers(0, 4)),
            st.builds(chart.PlaceTerrain, st.just(piece("village", 2, 2, 9, 9, name="Spare"))),
            st.builds(chart.Deploy, st.just("Red Patrol"), points, turn=st.floats(0, 360)),
        )
    stands = st.sampled_from(state.on_table(state.side) or state.stands)
    who = stands.flatmap(lambda stand: st.sampled_from([stand.name, stand.platoon]))
    anyone = st.sampled_from([command.name for command in state.commands])

    def step(stand, offset, turn, double):
        return chart.Move(stand.platoon, (stand.at[0] + offset[0], stand.at[1] + offset[1]), turn=turn, double=double)

    return st.one_of(
        st.sampled_from([chart.StartTurn(), chart.EndTurn(), chart.EndStep(), chart.AmendRules({"adjacent": 5})]),
        st.sampled_from(
            [chart.StartTurn(), chart.EndTurn(), chart.CallUp("Rifle Platoon"), chart.CallUp("Lorry Patrol")]
        ),
        st.builds(step, stands, offsets, st.none() | st.floats(-180, 180), st.booleans()),
        st.builds(chart.Move, who, pieces | points, via=st.lists(points, max_size=1)),
        st.builds(chart.Chart, pieces),
        st.builds(chart.Shoot, who, anyone)
        | st.builds(chart.Assault, who, anyone)
        | st.builds(chart.Enter, pieces, who),
        st.builds(chart.Casualty, who) | st.builds(chart.Escape, who) | st.builds(chart.DigIn, who),
    )


raids = st.builds(games, st.integers(0, 999), st.sampled_from([True, True, False]))
test_a_raid_keeps_every_promise = promises_test(
    raids, actions, steps=40, examples=12, odds_of=(chart.Chart, chart.StartTurn)
)
