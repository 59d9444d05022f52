"""A speaker that has joined once proves that it has its token, and does not send it."""

import hashlib
import hmac
import json

from programs import StandIn, wait_for


def proof_of(token, challenge):
    identity = hashlib.sha256(token.encode()).hexdigest()[:32]
    return hmac.new(identity.encode(), f"join\n{challenge}".encode(), "sha256").hexdigest()[:32]


def bring_pass(server, given, **hello):
    """Returns the speaker, and the challenge that it gets."""
    guest = StandIn(server)
    guest.send("hello", protocol=1, nonce="2" * 32, name="again", **{"pass": given}, **hello)
    return guest, guest.receive().get("challenge")


def test_a_recorded_pass_and_proof_take_no_seat(room):
    server = room.server()
    first = StandIn(server, "phone", kind="phone").joined()
    tab, challenge = bring_pass(server, first.state["pass"], kind="phone", takeover=True)
    proof = proof_of(first.token, challenge)
    tab.send("proof", proof=proof)
    assert tab.joined().state["speaker"]["id"] == first.state["speaker"]["id"] and "pass" not in tab.state
    assert first.error()["code"] == "replaced"

    copy, _ = bring_pass(server, first.state["pass"], kind="phone", takeover=True)
    for kind in ("here", "report", "set"):
        copy.send(kind)
    copy.send("proof", proof=proof)
    assert "could not prove" in copy.error()["error"]
    tab.send("set", volume=30)
    assert tab.receive(lambda state: state["speaker"]["volume"] == 30) and len(server.seats()) == 1


def test_another_servers_pass_is_answered_with_the_token(room):
    elsewhere = StandIn(room.server(home="other"), "phone").joined()
    server = room.server()
    for given in (elsewhere.state["pass"], "", "é" * 64):
        guest, challenge = bring_pass(server, given)
        guest.send("proof", proof=proof_of(elsewhere.token, ""))
        assert challenge is None and guest.error()
    guest, _ = bring_pass(server, elsewhere.state["pass"])
    guest.send("proof", token=elsewhere.token)
    assert guest.joined().state["speaker"]["id"] == elsewhere.state["speaker"]["id"]
    assert guest.state["pass"] != elsewhere.state["pass"]


def test_a_board_moves_between_servers_and_its_twin_gets_a_pass_of_its_own(room):
    def saved():
        [path] = room.home("board").rglob("identity.json")
        return json.loads(path.read_text())

    passes = {None}
    for home in ("first", "second"):
        server = room.server(home=home)
        if home == "second":
            original = StandIn(server, "original", token=saved()["token"]).joined()
        board = room.speaker(server.url, "board")
        if home == "second":
            original.receive(lambda message: message["type"] == "challenge")
            original.send("here")
            wait_for(lambda: saved()["token"] != original.token and saved()["pass"] != original.state["pass"])
        wait_for(lambda: "board" in server.seats() and saved().get("pass") not in passes)
        passes.add(saved()["pass"])
        board.stop()
    guest, challenge = bring_pass(server, saved()["pass"])
    guest.send("proof", proof=proof_of(saved()["token"], challenge))
    assert guest.joined().state["speaker"]["id"] != original.state["speaker"]["id"]
