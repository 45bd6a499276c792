"""The daemon's numbers, for Prometheus and for StatsD."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import get_args

import asyncio_dgram
from prometheus_client import CollectorRegistry, Metric, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from wowprobe.client.ticker import ticker
from wowprobe.daemon.fleet import Fleet
from wowprobe.daemon.keeper import State
from wowprobe.daemon.prober import Run
from wowprobe.log import log
from wowprobe.protocol.address import Address
from wowprobe.sweeping.model import Status

STATSD_PORT = 8125
_STATSD_INTERVAL = 2.0
_LINES_PER_DATAGRAM = 16
_RECENT_BEATS = 100


class FleetCollector(Collector):
    def __init__(self, fleet: Fleet) -> None:
        self._fleet = fleet

    def collect(self) -> Iterator[Metric]:
        keepers = self._fleet.keepers.values()
        states = Counter(keeper.state for keeper in keepers)
        yield _by("bots", "Bots in each state.", "state", {s: states[s] for s in get_args(State)})
        reconnects = sum(max(keeper.logins - 1, 0) for keeper in keepers)
        yield CounterMetricFamily("wowprobe_reconnects", "Logins after a bot's first.", reconnects)
        events = CounterMetricFamily("wowprobe_events", "Events of all bots.", labels=["event"])
        for name, number in self._fleet.hub.counts.items():
            events.add_metric([name], number)
        yield events
        if pings := [k.bot.latency for k in keepers if k.bot and k.bot.latency is not None]:
            yield _gauge(
                "ping_seconds", "The mean of the bots' last pings.", sum(pings) / len(pings)
            )
        late = max(list(ticker().lateness)[-_RECENT_BEATS:], default=0.0)
        yield _gauge("tick_lateness_seconds", "The worst of our own recent ticks.", late)
        if runs := list(self._fleet.prober.last_whole.values()):
            yield from _of_all(runs)
            yield from _of_each(runs)


def _of_all(runs: list[Run]) -> Iterator[Metric]:
    ok, oldest = all(run.ok for run in runs), min(run.started for run in runs)
    yield _gauge("probe_run_ok", "1 if the last run of each kind had no failure.", ok)
    yield _gauge("probe_run_timestamp_seconds", "When the oldest began.", oldest.timestamp())
    counts = {s: sum(_counts(run)[s] for run in runs) for s in get_args(Status)}
    yield _by("probes", "Their results.", "status", counts)


def _of_each(runs: list[Run]) -> Iterator[Metric]:
    oks = {run.kind: int(run.ok) for run in runs}
    yield _by("sweep_ok", "1 if the kind's last run had no failure.", "kind", oks)
    starts = {run.kind: run.started.timestamp() for run in runs}
    yield _by("sweep_timestamp_seconds", "When it began.", "kind", starts)
    checks = GaugeMetricFamily("wowprobe_sweep_checks", "Its results.", labels=["kind", "status"])
    for run in runs:
        counts = _counts(run)
        for status in get_args(Status):
            checks.add_metric([run.kind, status], counts[status])
    yield checks


def _counts(run: Run) -> Counter[Status]:
    return run.report.counts if run.report else Counter()


def registry(fleet: Fleet) -> CollectorRegistry:
    own = CollectorRegistry()
    own.register(FleetCollector(fleet))
    ProcessCollector(registry=own)
    return own


async def feed_statsd(fleet: Fleet, address: Address) -> None:
    """Gauges as they stand, counters as their growth. Nobody listening is no error of ours."""
    collector, sent, warned = FleetCollector(fleet), dict[str, float](), False
    while True:
        lines, totals = [], dict(sent)
        for family in collector.collect():
            for sample in family.samples:
                name = ".".join([family.name.replace("_", ".", 1), *sample.labels.values()])
                if family.type == "counter":
                    lines.append(f"{name}:{sample.value - sent.get(name, 0):.0f}|c")
                    totals[name] = sample.value
                else:
                    lines.append(f"{name}:{sample.value:.12g}|g")
        try:
            await _send(address, lines)
            sent, warned = totals, False
        except (OSError, asyncio_dgram.TransportClosed) as error:
            if not warned:
                log.warning("Cannot send to StatsD", address=str(address), reason=str(error))
            warned = True
        await asyncio.sleep(_STATSD_INTERVAL)


async def _send(address: Address, lines: list[str]) -> None:
    stream = await asyncio_dgram.connect(address)
    try:
        for start in range(0, len(lines), _LINES_PER_DATAGRAM):
            await stream.send("\n".join(lines[start : start + _LINES_PER_DATAGRAM]).encode())
    finally:
        stream.close()


def _gauge(name: str, text: str, value: float) -> Metric:
    return GaugeMetricFamily(f"wowprobe_{name}", text, float(value))


def _by(name: str, text: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"wowprobe_{name}", text, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
