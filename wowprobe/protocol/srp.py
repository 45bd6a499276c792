"""SRP6 as the game uses it, for both sides. Bytes are in wire order: numbers are little-endian.

Servers disagree about zero bytes. vmangos and cmangos hash A, B, K and M1 without their high
zero bytes, and hash all of S. AzerothCore hashes at full width, and drops S's low zero bytes.
`prove` picks a private key for which the two agree.
"""

import hashlib
import secrets
from dataclasses import dataclass, field
from enum import Enum

from wowprobe.errors import ProtocolError

N = 0x894B645E89E1535BBDAD5B8B290650530801B18EBFBF5E8FAB3C82872A3E9BB7
G = 7
_MULTIPLIER = 3


class Width(Enum):
    """How a server hashes numbers."""

    FIXED = "fixed"
    MINIMAL = "minimal"

    def of(self, number: bytes) -> bytes:
        return number.rstrip(b"\0") if self is Width.MINIMAL else number


@dataclass(frozen=True)
class Proof:
    """What both sides of one logon work out."""

    client_public: bytes
    client_proof: bytes = field(repr=False)
    server_proof: bytes = field(repr=False)
    session_key: bytes = field(repr=False)


def to_wire(number: int) -> bytes:
    return number.to_bytes(32, "little")


def from_wire(data: bytes) -> int:
    return int.from_bytes(data, "little")


def normalized(text: str) -> bytes:
    """Account names and passwords ignore the case of A to Z, and of no other letter."""
    return text.encode(errors="surrogateescape").upper()


def password_key(account: str, password: str, salt: bytes) -> int:
    """x."""
    return from_wire(_sha1(salt, _sha1(normalized(account), b":", normalized(password))))


def verifier(account: str, password: str, salt: bytes) -> int:
    """v, which a server stores in place of the password."""
    return pow(G, password_key(account, password, salt), N)


def new_salt() -> bytes:
    """The high byte is never zero, or vmangos would send its challenge a byte short."""
    return secrets.token_bytes(31) + bytes([1 + secrets.randbelow(255)])


def new_private_key() -> int:
    return secrets.randbits(256)


def server_public(stored: int, private: int) -> bytes:
    """B, from the verifier and b."""
    return to_wire((_MULTIPLIER * stored + pow(G, private, N)) % N)


def is_ambiguous(public: bytes) -> bool:
    """Whether servers differ over this B. No choice of ours helps: ask for a new challenge."""
    return public[-1] == 0


def prove(account: str, password: str, salt: bytes, public: bytes) -> Proof:
    """Answer a challenge in a way that both kinds of server accept."""
    if from_wire(public) % N == 0:
        raise ProtocolError("The logon server sent an invalid public key.")
    while True:
        private = new_private_key()
        ours, secret = _client_secret(account, password, salt, public, private, Width.FIXED)
        proof = _conclude(account, salt, ours, public, secret, Width.FIXED)
        if secret[0] and ours[-1] and proof.session_key[-1] and proof.client_proof[-1]:
            return proof


def client_side(
    account: str, password: str, salt: bytes, public: bytes, private: int, width: Width
) -> Proof:
    """The client's half of a logon, for a given a."""
    ours, secret = _client_secret(account, password, salt, public, private, width)
    return _conclude(account, salt, ours, public, secret, width)


def server_side(
    account: str, salt: bytes, stored: int, private: int, theirs: bytes, width: Width
) -> Proof:
    """The server's half: what a client that knows the password must have sent with this A."""
    if from_wire(theirs) % N == 0:
        raise ProtocolError("The client sent an invalid public key.")
    ours = server_public(stored, private)
    scrambler = from_wire(_sha1(width.of(theirs), width.of(ours)))
    secret = pow(from_wire(theirs) * pow(stored, scrambler, N), private, N)
    return _conclude(account, salt, theirs, ours, to_wire(secret), width)


def session_key(secret: bytes, width: Width) -> bytes:
    """K: the even and the odd bytes of S, hashed apart and woven together again."""
    if width is Width.FIXED:
        kept = len(secret.lstrip(b"\0")) // 2 * 2
        secret = secret[len(secret) - kept :]
    even, odd = _sha1(secret[0::2]), _sha1(secret[1::2])
    return bytes(byte for pair in zip(even, odd, strict=True) for byte in pair)


def client_proof(account: str, salt: bytes, client: bytes, server: bytes, key: bytes) -> bytes:
    """M1."""
    group = bytes(n ^ g for n, g in zip(_sha1(to_wire(N)), _sha1(bytes([G])), strict=True))
    return _sha1(group, _sha1(normalized(account)), salt, client, server, key)


def server_proof(client: bytes, proof: bytes, key: bytes) -> bytes:
    """M2."""
    return _sha1(client, proof, key)


def world_digest(account: str, client_seed: bytes, server_seed: bytes, key: bytes) -> bytes:
    """What shows the world server that we hold the session key."""
    return _sha1(normalized(account), bytes(4), client_seed, server_seed, key)


def _client_secret(
    account: str, password: str, salt: bytes, public: bytes, private: int, width: Width
) -> tuple[bytes, bytes]:
    """A and S."""
    ours = to_wire(pow(G, private, N))
    x = password_key(account, password, salt)
    scrambler = from_wire(_sha1(width.of(ours), width.of(public)))
    base = from_wire(public) - _MULTIPLIER * pow(G, x, N)
    return ours, to_wire(pow(base, private + scrambler * x, N))


def _conclude(
    account: str, salt: bytes, client: bytes, server: bytes, secret: bytes, width: Width
) -> Proof:
    key = width.of(session_key(secret, width))
    proof = client_proof(account, salt, width.of(client), width.of(server), key)
    return Proof(client, proof, server_proof(width.of(client), width.of(proof), key), key)


def _sha1(*parts: bytes) -> bytes:
    return hashlib.sha1(b"".join(parts)).digest()
