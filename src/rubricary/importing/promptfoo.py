"""promptfoo's results: tests become tasks, assertions criteria, each provider and prompt a round, and repeats runs."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean
from typing import Any, Generic

from msgspec import Struct
from msgspec.structs import replace

from rubricary.importing import names
from rubricary.importing.promptfoo_assertions import Assertion, Grading, Maxima, items_of, maxima_of, verdicts_of
from rubricary.importing.sources import Shape, Source, parse
from rubricary.importing.text import without_own_paths, without_paths
from rubricary.importing.values import Batch, Case, Figure, Json, Options, RefusedError, Run, Usage, labels
from rubricary.reading.transcripts.saved import as_object, as_text, loads

_VERSION = 3
_ERROR = 2
_ROUNDING = 1e-4


class _Test(Struct, rename={"assertions": "assert"}):
    description: Any = None
    vars: Json | None = None
    assertions: tuple[Assertion, ...] = ()
    metadata: Json | None = None


class _Tokens(Struct):
    prompt: int | None = None
    completion: int | None = None
    total: int | None = None


class _Response(Struct, rename="camel"):
    output: Any = None
    token_usage: _Tokens | None = None
    cost: float | None = None
    cached: bool | None = None
    latency_ms: float | None = None


class _Prompt(Struct):
    raw: str = ""
    label: str = ""


class _Provider(Struct):
    id: str = ""
    label: str | None = None


class _Row(Struct, rename="camel"):
    prompt_idx: int
    test_idx: int
    test_case: _Test
    provider: _Provider
    prompt: _Prompt
    score: float | None = None
    response: _Response | None = None
    grading_result: Grading | None = None
    failure_reason: int | None = None
    error: str | None = None
    latency_ms: float | None = None

    @property
    def has_failed(self) -> bool:
        """A failed assertion fills `error` too."""
        return self.failure_reason == _ERROR or bool(self.error and not self.grading_result)


class _Metrics(Struct, rename="camel"):
    score: float | None = None
    test_pass_count: int = 0
    test_fail_count: int = 0
    test_error_count: int = 0


class _Column(_Prompt):
    """A provider with a prompt."""

    metrics: _Metrics | None = None


class _Results(Struct):
    results: list[_Row]
    prompts: list[_Column]
    timestamp: str = ""


class _Versioned(Struct):
    version: int = 0


class _File(Struct, Generic[Shape]):
    results: Shape


def read(source: Source, options: Options) -> Iterator[Batch]:
    if (version := parse(source.data, _File[_Versioned]).results.version) != _VERSION:
        raise RefusedError(
            f"Its results are of version {version}, not {_VERSION}. Export them with a current promptfoo."
        )
    results = parse(source.data, _File[_Results]).results
    rows = sorted(results.results, key=lambda row: (row.prompt_idx, row.test_idx))
    if not rows:
        raise RefusedError("It holds no results.")
    maxima = maxima_of(((row.test_case.assertions, row.grading_result) for row in rows), options)
    variants = {(_identity(row.test_case), _variant(row.test_case)) for row in rows}
    twins = Counter(identity for identity, _ in variants)
    columns = defaultdict(list)
    for row in rows:
        if not 0 <= row.prompt_idx < len(results.prompts):
            raise RefusedError(f"A result names prompt {row.prompt_idx}, which the file lacks.")
        columns[row.prompt_idx].append((row, _case(row.test_case, maxima, twins)))
    taken: Counter[str] = Counter()
    for place, own in columns.items():
        batch = _batch(results, place, own, maxima)
        # One provider may be listed twice, with other settings.
        taken[batch.name] += 1
        yield batch if taken[batch.name] == 1 else replace(batch, name=f"{batch.name}-{taken[batch.name]}")


def _batch(results: _Results, place: int, rows: list[tuple[_Row, Case]], maxima: Maxima) -> Batch:
    column, provider = results.prompts[place], rows[0][0].provider
    metrics = column.metrics or _Metrics()
    count = metrics.test_pass_count + metrics.test_fail_count + metrics.test_error_count
    if count > len(rows):
        raise RefusedError(f"It holds {len(rows)} of the {count} results that it counts. Export the whole evaluation.")
    runs, rescored = defaultdict(list), 0
    for row, case in rows:
        run = _run(row, maxima)
        runs[case.id].append(run)
        if run.is_graded and row.score is not None:
            rescored += abs(case.share(run) - row.score) > _ROUNDING
    # The reported score is a sum.
    mean = metrics.score / count if metrics.score is not None and count else fmean(row.score or 0 for row, _ in rows)
    model = without_paths(provider.label or provider.id)
    has_prompts = len({each.raw for each in results.prompts}) > 1
    return Batch(
        "promptfoo",
        tuple(dict.fromkeys(case for _, case in rows)),
        dict(runs),
        name=names.round_name(model, 40) + (f"-{_prompt_name(column)}" if has_prompts else ""),
        model=model,
        date=results.timestamp,
        origin=f"{results.timestamp} {place}",
        figures=(Figure("mean score", mean),),
        differences=tuple(_differences(runs, rescored)),
    )


def _prompt_name(prompt: _Prompt) -> str:
    """A prompt with no label of its own has its text there, after its file's path if it has one."""
    label = prompt.label.removesuffix(prompt.raw).strip(": ")
    short = label and len(label) <= 40 and not re.search(r"[/\\{]", label)
    return label if short else names.digest(prompt.raw, length=6)


def _variables(test: _Test) -> dict[str, str]:
    """Those that start with `_` are promptfoo's own, and change from run to run."""
    own = {name: value for name, value in (test.vars or {}).items() if not name.startswith("_") and name != "sessionId"}
    return {name: as_text(value) for name, value in own.items()}


def _shown(test: _Test) -> dict[str, str]:
    """A variable that is read from a file holds that file's full path."""
    return {name: without_own_paths(value) if "file://" in value else value for name, value in _variables(test).items()}


def _identity(test: _Test) -> str:
    """A test's place in the file changes with every repeat, and whenever tests are added."""
    return names.digest(test.description, _shown(test), length=8)


def _variant(test: _Test) -> str:
    """What tells apart two tests that have one identity."""
    return names.digest(test.description, _variables(test), test.assertions, length=8)


def _case(test: _Test, maxima: Maxima, twins: Counter[str]) -> Case:
    variables, identity = _shown(test), _identity(test)
    title = as_text(test.description) or max(sorted(variables.values()), key=len, default="Test")
    items = items_of(test.assertions, maxima)
    if twins[identity] > 1:
        identity = _variant(test)
    # Each round has a prompt of its own, so the task's is only what fills them.
    prompt = tuple(sorted(variables.items())) or (("user", title),)
    # An id cannot be redacted, so it has no variable's words.
    words = names.slug(as_text(test.description) or "test", 32).lower().replace(".", "-")
    name = names.task_name(f"{words}-{identity}")
    return Case(name, "promptfoo", title, prompt, items, facts=labels(test.metadata))


def _run(row: _Row, maxima: Maxima) -> Run:
    response = row.response or _Response()
    tokens = response.token_usage or _Tokens()
    reply = [] if response.output is None else [_reply(response.output)]
    # For an answer from the cache, the row has the time of the look-up, and any 0 stands for unknown.
    milliseconds = response.latency_ms if response.cached else row.latency_ms
    cost = (response.cost or None) if response.cached else response.cost
    return Run(
        [*_opening(row.prompt.raw), *reply],
        () if row.has_failed else verdicts_of(row.test_case.assertions, row.grading_result, maxima),
        (without_paths(row.error or "") or "promptfoo gave no reason.") if row.has_failed else "",
        Usage(tokens.prompt or None, tokens.completion or None, tokens.total or None, cost),
        None if milliseconds is None else milliseconds / 1000,
        shows_calls=any("tool_calls" in each or isinstance(each["content"], list) for each in reply),
    )


def _opening(prompt: str) -> list[Json]:
    chat = loads(prompt)
    if isinstance(chat, list) and chat and all("role" in as_object(each) for each in chat):
        return chat
    return [{"role": "user", "content": prompt}]


def _reply(output: Any) -> Json:
    """Text, a message with calls, a list of calls, or any other structure as JSON."""
    if as_object(output).get("tool_calls"):
        return {"role": "assistant", "content": output.get("content"), "tool_calls": output["tool_calls"]}
    if (
        isinstance(output, list)
        and output
        and all("name" in as_object(as_object(each).get("function")) for each in output)
    ):
        return {"role": "assistant", "tool_calls": output}
    blocks = output if isinstance(output, list) else [output]
    if any(as_object(each).get("type") == "tool_use" for each in blocks):
        return {"role": "assistant", "content": blocks}
    return {"role": "assistant", "content": as_text(output)}


def _differences(runs: dict[str, list[Run]], rescored: int) -> Iterator[str]:
    every = [run for own in runs.values() for run in own]
    if not all(run.is_graded for run in every):
        yield "promptfoo counts errors and failed judges as 0. Here they are ungraded, and left out."
    if len({sum(run.is_graded for run in own) for own in runs.values()} - {0}) > 1:
        yield "promptfoo averages all results at once. Here each task counts once, as the mean of its graded runs."
    if rescored:
        yield (
            f"In {rescored} of {len(every)} runs, promptfoo's score is not the weighted share of the points: "
            "a scoring function, a comparison of outputs or a mark outside 0 to 1 changed it."
        )
