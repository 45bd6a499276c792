"""Stages a server that misbehaves, for one test."""

from wowprobe.sandbox import dispatch


def intercept(monkeypatch, request, act):
    """The server calls `act(player, fields, usual)`, where `usual()` gives its own answer."""
    own = dispatch.HANDLERS[request]

    def handle(player, name, fields):
        act(player, fields, lambda: own(player, name, fields))

    monkeypatch.setitem(dispatch.HANDLERS, request, handle)


def ignore(monkeypatch, *requests):
    for request in requests:
        intercept(monkeypatch, request, lambda *given: None)
