import json
import random

import pytest
import wow_srp

from tests.support.recordings import recording
from tests.support.shared import shared
from wowprobe.errors import ProtocolError
from wowprobe.protocol import logon, srp
from wowprobe.protocol.builds import VANILLA
from wowprobe.protocol.srp import Width

wire = bytes.fromhex


def back(text):
    return bytes.fromhex(text)[::-1]


def rows(name):
    text = shared(f"vectors/srp/srp6_internal__calculate_{name}.txt").read_text()
    return [line.split() for line in text.splitlines()]


def test_password_keys_and_verifiers_match_the_vectors():
    for salt, x in rows("x_salt_values"):
        assert srp.password_key("USERNAME123", "PASSWORD123", back(salt)) == int(x, 16)
    for user, password, salt, v in rows("v_values"):
        assert srp.verifier(user, password, back(salt)) == int(v, 16)


def test_public_and_session_keys_match_the_vectors():
    for v, b, public in rows("B_values"):
        assert srp.server_public(int(v, 16), int(b, 16)) == back(public)
    for secret, key in rows("interleaved_values"):
        assert srp.session_key(wire(secret), Width.FIXED) == wire(key)
    for theirs, v, b, key in rows("session_key_values"):
        numbers = srp.from_wire(wire(v)), srp.from_wire(wire(b))
        proof = srp.server_side("A", bytes(32), *numbers, wire(theirs), Width.FIXED)
        assert proof.session_key == wire(key)


def test_proofs_match_the_vectors():
    for user, key, client, server, salt, m1 in rows("M1_values"):
        assert srp.client_proof(user, back(salt), back(client), back(server), wire(key)) == back(m1)
    for client, m1, key, m2 in rows("M2_values"):
        assert srp.server_proof(back(client), back(m1), wire(key)) == back(m2)
    for user, key, server, client, digest in rows("world_server_proof"):
        assert srp.world_digest(user, wire(client), wire(server), wire(key)) == wire(digest)


def test_whole_logons_with_zero_bytes_match_the_vectors():
    for line in shared("vectors/srp/generated-edge-logons.jsonl").read_text().splitlines():
        v = json.loads(line)
        private = srp.from_wire(wire(v["a"]))
        proof = srp.client_side(
            v["user"], v["password"], wire(v["salt"]), wire(v["B"]), private, Width.FIXED
        )
        assert proof == srp.Proof(wire(v["A"]), wire(v["M1"]), wire(v["M2"]), wire(v["K"]))
        assert srp.session_key(wire(v["S"]), Width.MINIMAL) == wire(v["K_unstripped"])


@pytest.mark.parametrize("zero", "ABKMS")
def test_minimal_width_is_what_a_real_vmangos_accepted(zero):
    about, lines = recording(f"12_srp_zero_{zero}_stripped")
    codec = logon.logon_codec(VANILLA)
    challenge = codec.server[logon.CHALLENGE].decode(lines[1]["body"]).challenge
    private = srp.from_wire(wire(about["client_private_a"]))
    proof = srp.client_side(
        about["account"],
        about["password"],
        challenge.salt,
        challenge.public,
        private,
        Width.MINIMAL,
    )
    assert proof.client_proof == codec.client[logon.PROOF].decode(lines[2]["body"]).proof
    assert proof.server_proof == codec.server[logon.PROOF].decode(lines[3]["body"]).proof


@pytest.mark.parametrize("edge", ["A", "K", "M1", "S"])
def test_a_private_key_that_servers_disagree_about_is_drawn_again(edge, monkeypatch):
    salt, draws = bytes(range(1, 33)), random.Random(1)
    stored = srp.verifier("A", "B", salt)
    public = srp.server_public(stored, 12345)

    def is_edge(private):
        fixed = srp.client_side("A", "B", salt, public, private, Width.FIXED)
        last = {"A": fixed.client_public, "K": fixed.session_key, "M1": fixed.client_proof}
        if edge in last:
            return last[edge][-1] == 0
        minimal = srp.client_side("A", "B", salt, public, private, Width.MINIMAL)
        return fixed.client_public[-1] and fixed.session_key[:39] != minimal.session_key[:39]

    keys = [next(filter(is_edge, iter(lambda: draws.getrandbits(64), None)))]
    monkeypatch.setattr(
        srp, "new_private_key", lambda: keys.pop() if keys else draws.getrandbits(64)
    )
    proof = srp.prove("A", "B", salt, public)
    assert not keys
    for width in Width:
        assert srp.server_side("A", salt, stored, 12345, proof.client_public, width) == proof


def test_another_implementation_accepts_our_proofs():
    verifier = wow_srp.SrpVerifier.from_username_and_password("Probe", "Secret")
    for _ in range(50):
        theirs = verifier.into_proof()
        ours = srp.prove("pROBE", "secret", bytes(theirs.salt()), bytes(theirs.server_public_key()))
        server, answer = theirs.into_server(ours.client_public, ours.client_proof)
        assert (bytes(server.session_key()), bytes(answer)) == (ours.session_key, ours.server_proof)


@pytest.mark.parametrize("public", [0, srp.N])
def test_a_public_key_of_zero_is_refused(public):
    with pytest.raises(ProtocolError):
        srp.prove("A", "B", bytes(32), srp.to_wire(public))
