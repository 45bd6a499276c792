import logging

import pytest

from wowprobe.cli import logs
from wowprobe.log import log


@pytest.fixture
def start(monkeypatch):
    logger = logging.getLogger("wowprobe")
    monkeypatch.setattr(logger, "handlers", [])
    monkeypatch.setattr(logging, "lastResort", None)
    monkeypatch.setattr(logs, "_secrets", set())
    yield lambda style="text": logs.start_logging("warning", style)
    logger.setLevel(logging.NOTSET)


@pytest.mark.parametrize("style", ["text", "json"])
def test_a_secret_reaches_no_log_whichever_library_writes_it(start, capsys, style):
    start(style)
    logs.conceal('t0"k\\en')
    library = logging.Logger("library")  # with no handler above it, as outside pytest
    library.error("Got %r", 'Bearer t0"k\\en', exc_info=ValueError('t0"k\\en'))
    log.warning("Got", header='Bearer t0"k\\en')
    written = capsys.readouterr().err
    assert (written.count("Bearer ***"), "t0" in written) == (2, False)


def test_a_repeated_warning_is_held_back_and_counted(start, capsys):
    start()
    for number in range(100):
        log.warning("The server put the bot back", bot=number)
    log.warning("Something else")
    lines = capsys.readouterr().err.splitlines()
    assert (len(lines), "Something else" in lines[-1]) == (21, True)
    later = logging.makeLogRecord({"msg": "A minute later", "levelno": logging.WARNING})
    later.created += 61
    logging.getLogger("wowprobe").handle(later)
    assert "Left out 80 more of: The server put the bot back" in capsys.readouterr().err
