"""`zerzura app --share`, on loopback: a guest's phone, and what a guest can't reach."""

import json
import re

import pytest
from playwright.sync_api import expect

import kit
from kit.games import memoir
from tests.browser.lab import PHONE, Finger, serving

DIAL = "Day Cycle dial"
ASK_KERNEL = """([kernel, code]) => new Promise((done) => {
    const socket = new WebSocket(`ws://${location.host}/api/kernels/${kernel}/channels?session_id=test`);
    const send = (msg_type, content) => socket.send(JSON.stringify({
        channel: "shell", content, metadata: {}, parent_header: {},
        header: {msg_id: msg_type, msg_type, session: "test", username: "", version: "5.3"},
    }));
    socket.onopen = () => [send("execute_request", {code, silent: true}), send("kernel_info_request", {})];
    socket.onmessage = ({data}) => data.includes?.("kernel_info_reply") && done([socket.close(), "answered"][1]);
    socket.onerror = () => done("refused");
})"""


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shared")
    kit.save(memoir.scorekeeper(), folder / "notebooks/saves/The host's own.json")
    kit.save(memoir.scorekeeper(), folder / "notebooks/saves/shared/Tonight.json")
    (folder / "notebooks/briefing.svg").write_text("<svg>Red attacks at dawn</svg>")
    with serving(folder, "app", "--share", "--address=127.0.0.1") as (address, token):
        yield folder, address, token


def kernel_of(page):
    return json.loads(page.locator("#jupyter-config-data").text_content())["kernelId"]


def test_the_host_is_shown_a_code_and_told_who_can_get_in(shared):
    told = (shared[0] / ".jupyter/log").read_text(encoding="utf-8")
    assert len(re.findall("^.*[▀▄].*$", told, re.MULTILINE)) > 14
    assert "Anyone who has that address and can reach 127.0.0.1" in told


def test_a_guest_keeps_score_on_a_phone_that_sleeps_and_reaches_nothing_else(browser, shared):
    folder, address, token = shared
    with browser.new_context(**PHONE) as ours, browser.new_context(**PHONE) as theirs:
        page, other = ours.new_page(), theirs.new_page()
        assert theirs.request.get(address).status == 403
        page.goto(f"{address}/?token={token}")
        phone = Finger(page, DIAL)
        phone.tap("End turn", "Turn 2,")
        boxes = [each.bounding_box() for each in phone.desk.locator("button:visible").all()]
        assert min(min(box["width"], box["height"]) for box in boxes) >= 44
        assert page.evaluate("[document.body.scrollWidth, innerWidth]") == [390, 390]
        expect(phone.button("Undo")).to_be_in_viewport(ratio=1)
        phone.tap("File", "Start again")
        phone.tap("Save", "Saved as My game.json")
        expect(phone.desk.locator("option")).to_have_text(["My game", "shared: Tonight"])

        other.goto(f"{address}/?token={token}")
        stranger = Finger(other, DIAL)
        expect(stranger.panel).to_contain_text("Turn 1,")
        stranger.tap("File", "Start again")
        expect(stranger.desk.locator("option")).to_have_text(["shared: Tonight"])

        kernel, proof = kernel_of(page), folder / "ran"
        order = [kernel, f"open({str(proof)!r}, 'w')"]
        assert (other.evaluate(ASK_KERNEL, order), page.evaluate(ASK_KERNEL, order)) == ("refused", "answered")
        assert not proof.exists()
        assert theirs.request.delete(f"{address}/api/kernels/{kernel}?token={token}").status == 404
        assert theirs.request.post(f"{address}/voila/api/shutdown/{kernel}?token={token}").status == 404
        for path in ("briefing.svg", "voila/files/briefing.svg", "voila/render/start.ipynb", "voila/api/contents"):
            assert theirs.request.get(f"{address}/{path}").status == 404, path
        other.close()

        ours.set_offline(True)  # it sleeps for so long that its kernel is shut down
        assert ours.request.delete(f"{address}/api/kernels/{kernel}?token={token}").ok
        ours.set_offline(False)
        expect(phone.tray).to_contain_text("Carrying on from the autosave, at step 1.", timeout=60_000)
        phone.tap("End turn", "Turn 3,")
