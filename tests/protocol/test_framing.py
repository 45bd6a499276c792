import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.recordings import NAMES, recording
from tests.support.shared import shared
from wowprobe.errors import InputError, ProtocolError
from wowprobe.protocol.builds import BUILDS, TBC, VANILLA, WRATH
from wowprobe.protocol.cipher import streams
from wowprobe.protocol.framing import ClientFramer, ServerFramer

KEY = bytes(range(1, 41))


def pair(build):
    client, server = ClientFramer(build), ServerFramer(build)
    client.start_cipher(KEY)
    server.start_cipher(KEY)
    return client, server


def vectors(name):
    text = shared(f"vectors/srp/encryption__calculate_{name}_values.txt").read_text()
    return [[bytes.fromhex(cell) for cell in line.split()] for line in text.splitlines()]


def test_the_ciphers_match_the_vectors():
    for key, plain, cipher in vectors("encrypt"):
        assert streams(VANILLA, key)[0].encrypt(plain) == cipher
    for key, cipher, plain in vectors("decrypt"):
        assert streams(VANILLA, key)[1].decrypt(cipher) == plain
    for key, plain, *ciphers in vectors("tbc_encrypt"):
        assert [stream.encrypt(plain) for stream in streams(TBC, key[::-1])] == ciphers
    for key, plain, *ciphers in vectors("wrath_encrypt"):
        assert [stream.encrypt(plain) for stream in streams(WRATH, key)] == ciphers


def test_rc4_does_not_depend_on_how_its_input_is_cut():
    whole, cut = streams(WRATH, KEY)[0], streams(WRATH, KEY)[0]
    assert b"".join(cut.encrypt(bytes(6)) for _ in range(1000)) == whole.encrypt(bytes(6000))


@pytest.mark.parametrize("name", [n for n in NAMES if not n.startswith(("02g", "02h"))])
def test_a_real_session_is_framed_as_it_was_on_the_wire(name):
    about, lines = recording(name)
    framer, got, wanted = ClientFramer(VANILLA), [], []
    for line in (line for line in lines if line["conn"] == "world"):
        wire = line["header"] + line["body"]
        if line["dir"] == "s2c":
            got += framer.feed(wire)
            wanted.append((line["opcode"], line["body"]))
        else:
            assert framer.pack(line["opcode"], line["body"]) == wire
        if line["name"] == "CMSG_AUTH_SESSION":
            framer.start_cipher(bytes.fromhex(about["session_key"]).rstrip(b"\0"))
    assert got == wanted


@given(
    build=st.sampled_from(BUILDS),
    sizes=st.lists(st.integers(0, 40) | st.integers(0x7FFB, 0x8001), max_size=6),
    to_server=st.booleans(),
    data=st.data(),
)
def test_bytes_split_at_any_point_decode_alike(build, sizes, to_server, data):
    client, server = pair(build)
    sender, receiver = (client, server) if to_server else (server, client)
    messages = [(0x100 + i, bytes([i]) * (s % 99 if to_server else s)) for i, s in enumerate(sizes)]
    packed = [sender.pack(*message) for message in messages]
    stream, starts = b"".join(packed), [sum(map(len, packed[:i])) for i in range(len(packed) + 1)]
    near_a_header = st.builds(int.__add__, st.sampled_from(starts), st.integers(0, 7))
    cuts = sorted(data.draw(st.lists(near_a_header | st.integers(0, len(stream)), max_size=12)))
    pieces = [stream[a:b] for a, b in zip([0, *cuts], [*cuts, len(stream)], strict=True)]
    assert [message for piece in pieces for message in receiver.feed(piece)] == messages
    assert not receiver.mid_message


@pytest.mark.parametrize(("build", "header"), [(WRATH, 5), (VANILLA, 4)])
def test_a_large_message_fed_a_byte_at_a_time_leaves_the_cipher_whole(build, header):
    client, server = pair(build)
    messages = [(0xA9, bytes(0x7FFF - 2)), (0xA9, bytes(0x8000 - 2)), (0x1DD, b"\1\0\0\0")]
    packed = [server.pack(*message) for message in messages]
    assert [len(p) - len(m[1]) for p, m in zip(packed, messages, strict=True)] == [4, header, 4]
    assert [m for byte in b"".join(packed) for m in client.feed(bytes([byte]))] == messages


@pytest.mark.parametrize("build", BUILDS)
def test_a_refusal_is_understood_when_its_header_is_not_encrypted(build):
    assert list(pair(build)[0].feed(bytes.fromhex("0003ee0115"))) == [(0x1EE, b"\x15")]


def test_a_size_too_small_for_an_opcode_is_a_broken_header():
    with pytest.raises(ProtocolError, match="header is broken"):
        list(ClientFramer(VANILLA).feed(bytes.fromhex("0001ec01")))


def test_a_message_too_large_to_send_leaves_the_cipher_whole():
    client, server = pair(VANILLA)
    with pytest.raises(InputError, match="larger than servers accept"):
        client.pack(1, bytes(20_000))
    assert list(server.feed(client.pack(2, b"ok"))) == [(2, b"ok")]
