"""Running probes side by side, each after the one that it takes its input from."""

import asyncio
from collections.abc import Generator, Sequence
from typing import Any

import msgspec

from rubricary.live.definitions import Probe
from rubricary.live.failure import LookupFailedError, RefusedError
from rubricary.live.kinds.query import Observed, Query
from rubricary.live.network import Network
from rubricary.privacy import mask, mask_within

# Every observation is kept for ever and shown in a table cell.
MOST_OBSERVED_BYTES = 50_000
MOST_DEPTH = 20

Outcome = Observed | LookupFailedError


def observe_all(probes: Sequence[Probe], network: Network) -> Generator[tuple[Probe, Outcome], None, None]:
    """Each outcome as soon as it is known, so that the caller can save it before an interrupt."""
    with asyncio.Runner() as runner:
        finished: asyncio.Queue[tuple[Probe, Outcome]] = asyncio.Queue()
        started: dict[tuple[str, str], asyncio.Task[Outcome]] = {}

        async def run(probe: Probe) -> Outcome:
            source = await started[probe.path, probe.source] if probe.source else {}
            outcome = await _observe(probe, source, network)
            finished.put_nowait((probe, outcome))
            return outcome

        for probe in probes:
            started[probe.path, probe.id] = runner.get_loop().create_task(run(probe))
        for _ in probes:
            yield runner.run(finished.get())


async def _observe(probe: Probe, source: Outcome, network: Network) -> Outcome:
    try:
        observed = await _query(probe, source).observe(network)
        if _depth_of(observed) > MOST_DEPTH or len(msgspec.json.encode(observed)) > MOST_OBSERVED_BYTES:
            raise LookupFailedError("The value is too large to keep. Pick a part of it with `path`.")
        return {field: mask_within(value, network.keyring.masks) for field, value in observed.items()}
    except LookupFailedError as error:
        return type(error)(mask(str(error), network.keyring.masks))
    except Exception as error:
        # A reply can be wrong in more shapes than can be listed, and one must not cost the other probes their turn.
        return LookupFailedError(f"The reply is not what a `{probe.kind}` probe reads ({type(error).__name__}).")


def _query(probe: Probe, source: Outcome) -> Query:
    if not probe.source:
        return probe.query
    if isinstance(source, RefusedError):
        raise RefusedError(f"Its input, `{probe.source}`, was refused without --allow-private.")
    if isinstance(source, LookupFailedError):
        raise LookupFailedError(f"Its input, `{probe.source}`, is unreachable.")
    value: Any = source[probe.source_field]
    values = [item for item in (value if isinstance(value, list) else [value]) if item is not None]
    if not values:
        raise LookupFailedError(f"Its input, `{probe.source}`, gave no {probe.source_field}.")
    query = probe.query.given(values)
    for key, wanted in query.faults(chained=False):
        raise LookupFailedError(f"`{key}` must be {wanted}, which is not what `{probe.source}` gave.")
    return query


def _depth_of(value: object) -> int:
    depth, level = 0, [value]
    while containers := [item for item in level if isinstance(item, dict | list)]:
        depth += 1
        level = [child for item in containers for child in (item.values() if isinstance(item, dict) else item)]
    return depth
