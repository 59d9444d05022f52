"""Signed requests, made as docs/security.md describes them."""

import hashlib
import hmac
import json

import pytest

from uploading import begin

MAIN = "/api/sessions/main"


def digest(content):
    return hashlib.sha256(content).hexdigest()[:32]


class Signer:
    def __init__(self, server, key=None):
        self.secret, self.count = digest((key or server.key).encode()), 0
        self.challenge = json.loads(server.request("GET", "/challenge").content)["challenge"]

    def mac(self, text):
        return hmac.new(self.secret.encode(), text.encode(), "sha256").hexdigest()[:32]

    def sign(self, method, path, body=b""):
        self.count += 1
        fields = f"{self.mac('id')}.{self.challenge}.{self.count}.{digest(body)}"
        self.proof = self.mac(f"{fields}\n{method}\n{path}")
        return method, path, body, {"Authorization": f"Tutti {fields}.{self.proof}"}

    def unseal(self, answer, name):
        sealed = bytes.fromhex(answer["sealed"][name])
        pad = bytes.fromhex("".join(self.mac(f"seal\n{self.proof}\n{name}\n{block}") for block in range(16)))
        return bytes(a ^ b for a, b in zip(sealed, pad)).decode()


def answer(server, *request):
    return json.loads(server.request(*request).content)


def code(server, *request):
    return answer(server, *request).get("code")


@pytest.fixture
def server(room):
    return room.server()


def test_a_signature_is_good_once_and_for_its_own_request(server):
    signer = Signer(server)
    request = signer.sign("PATCH", MAIN, b'{"volume": 20}')
    assert answer(server, *request)["volume"] == 20
    server.ctl("master", 50)
    assert code(server, *request) == "signature_used"
    method, path, body, headers = signer.sign("PATCH", MAIN, b'{"volume": 30}')
    assert code(server, "DELETE", path, body, headers) == "key_wrong"
    assert code(server, method, f"{MAIN}/volume", body, headers) == "key_wrong"
    recounted = {"Authorization": headers["Authorization"].replace(".2.", ".3.")}
    assert code(server, method, path, body, recounted) == "key_wrong"
    assert code(server, method, path, b'{"volume": 99}', headers) == "body_changed"
    assert code(server, *Signer(server, "a guess").sign(method, path, body)) == "key_wrong"
    assert server.status()["volume"] == 50


def test_requests_may_overtake_each_other_but_an_old_one_stays_dead(server):
    signer = Signer(server)
    first, second, *rest = [signer.sign("GET", "/api/import") for _ in range(66)]
    assert [code(server, *each) for each in (second, first, first)] == [None, None, "signature_used"]
    assert [code(server, *each) for each in (rest[-1], rest[0], first)] == [None, None, "challenge_stale"]


def test_a_restart_makes_every_signature_stale_and_gives_a_new_challenge(room, server):
    signer = Signer(server)
    request = signer.sign("POST", f"{MAIN}/stop")
    server.stop()
    server = room.server()
    Signer(server)
    refusal = answer(server, *request)
    assert refusal["code"] == "challenge_stale"
    signer.challenge = refusal["challenge"]
    assert code(server, *signer.sign("POST", f"{MAIN}/stop")) is None
    signer.challenge += "000"  # which has not been given out
    assert code(server, *signer.sign("POST", f"{MAIN}/stop")) == "challenge_stale"


def test_a_large_body_is_signed_too(server):
    signer, piece = Signer(server), bytes(100_000)
    path = f"/api/uploads/{begin(server, 'Set', {'a.wav': b''}, bytes=len(piece))}/bytes"
    method, _, _, headers = signer.sign("POST", path, piece)
    assert code(server, method, path, piece[1:] + b"x", headers) == "body_changed"
    assert server.request(*signer.sign("POST", path, piece)).status == 200


def test_secrets_in_answers_are_sealed_and_the_staff_key_signs_only_for_staff(room):
    key = "a-staff-key-that-is-longer-than-one-block"
    server = room.server(variables={"TUTTI_STAFF_KEY": key})
    signer = Signer(server)
    first, second = (answer(server, *signer.sign("GET", "/api/exhibit")) for _ in range(2))
    assert "staff_key" not in second and first["sealed"] != second["sealed"]
    assert signer.unseal(second, "staff_key") == key
    staff = Signer(server, key)
    assert code(server, *staff.sign("GET", "/api/health")) is None
    assert code(server, *staff.sign("GET", "/api/exhibit")) == "host_only"


def test_wrong_signatures_are_slowed_as_wrong_keys_are(server):
    codes = [code(server, *Signer(server, f"guess{number}").sign("GET", "/api/songs")) for number in range(15)]
    assert codes[0] == "key_wrong" and codes[-1] == "too_many_guesses"
    assert code(server, *Signer(server).sign("GET", "/api/songs")) is None
