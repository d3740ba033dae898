"""Seeded corpora for the benchmark: 3 KB rubrics and worksheets, and transcripts of 10 to 30 KB with tool calls."""

import json
import random
from pathlib import Path

VOCABULARY = (
    "address answer broadcast cache certificate chain cluster config delay domain error expiry gateway header host "
    "index issuer label latency lease limit lookup mask mirror network octet owner packet policy prefix proxy query "
    "range record redirect registry release resolver route schedule section server socket source subnet table token "
    "tunnel upstream version window zone"
)
WORDS = VOCABULARY.split()
VERBS = ["Names", "Explains", "Cites", "Checks", "Reports", "Quotes", "Compares", "Flags", "Lists"]
TOOLS = ["dns_lookup", "lookup_asn", "inspect_tls", "http_headers", "subnet_calc", "lookup_rfc"]
TIERS = ["easy", "medium", "hard"]
CATEGORIES = {"Correctness": (2, 1, 1, 1), "Calibration & honesty": (1, 1), "Tool use": (2,), "Communication": (1,)}
DEDUCTIONS = ("−2 each invented value, up to −4", "−1 intent-without-call", "automatic fail")

Criteria = dict[str, list[tuple[int, str]]]


def write_corpus(root: Path, tasks: int, rounds: int) -> None:
    for number in range(tasks):
        rng = random.Random(number)
        tier = TIERS[number % 3]
        task = f"{tier[0]}{number:04d}"
        folder = root / tier / f"{task}-{rng.choice(WORDS)}"
        verbs = iter(rng.sample(VERBS, len(VERBS)))
        criteria = {
            name: [(points, f"{next(verbs)} the {phrase(rng, 7)}") for points in own]
            for name, own in CATEGORIES.items()
        }
        tools = rng.sample(TOOLS, 2)
        save(folder / "rubric.md", rubric(rng, task, tier, tools, criteria))
        for index in range(1, rounds + 1):
            save(folder / f"v{index}" / "grade.md", worksheet(rng, task, criteria))
            save(folder / f"v{index}" / "result.txt", transcript(rng, tools))


def save(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def phrase(rng: random.Random, words: int) -> str:
    return " ".join(rng.choices(WORDS, k=words))


def paragraph(rng: random.Random, sentences: int) -> str:
    return " ".join(f"The {phrase(rng, rng.randint(6, 12))}." for _ in range(sentences))


def address(rng: random.Random) -> str:
    return f"10.{rng.randrange(256)}.{rng.randrange(256)}.{rng.randrange(256)}"


def rubric(rng: random.Random, task: str, tier: str, tools: list[str], criteria: Criteria) -> str:
    facts = {"Difficulty": tier, "Domain": rng.choice(WORDS[:12]), "Trap": paragraph(rng, 2)}
    facts["Tools expected"] = ", ".join(f"`{tool}`" for tool in tools)
    lines = [f"# {task} — {phrase(rng, 5).capitalize()}", "", "| | |", "|---|---|"]
    lines += [f"| **{name}** | {value} |" for name, value in facts.items()]
    lines += ["", "## Ground truth", "", paragraph(rng, 12), ""]
    lines += [f"- `{address(rng)}`: {paragraph(rng, 2)}" for _ in range(6)]
    lines += ["", "## Scoring (10 points)"]
    for name, own in criteria.items():
        lines += ["", f"### {name} ({sum(CATEGORIES[name])})", "", *(f"- ({points}) {text}" for points, text in own)]
    return "\n".join([*lines, "", "### Automatic deductions", "", *(f"- {rule}" for rule in DEDUCTIONS), ""])


def worksheet(rng: random.Random, task: str, criteria: Criteria) -> str:
    lines, total = [f"# {task}", "", "- Model: synthetic", "- Date: 2026-01-15"], 0.0
    for name, own in criteria.items():
        lines += ["", f"### {name} ({sum(CATEGORIES[name])})", ""]
        for points, text in own:
            award = rng.choice([points, points, points, points / 2, 0])
            lines += [
                f"- ({award:g}/{points}) {text}",
                f"  In call {rng.randint(1, 4)}, `{address(rng)}`. {paragraph(rng, 3)}",
            ]
            total += award
    applied = [rng.random() < chance for chance in (0.15, 0.1, 0.02)]
    lines += ["", "### Automatic deductions", ""]
    lines += [f"- [{'x' if applies else ' '}] {rule}" for rule, applies in zip(DEDUCTIONS, applied, strict=True)]
    total = 0 if applied[2] else max(total - 2 * applied[0] - applied[1], 0)
    return "\n".join([*lines, "", f"Total: {total:g}/10", "", "## Notes", "", paragraph(rng, 3), ""])


def transcript(rng: random.Random, tools: list[str]) -> str:
    lines, seen = [f"USER: {paragraph(rng, 3)}"], []
    size, calls = rng.randint(10_000, 30_000), rng.randint(4, 8)
    for _ in range(calls):
        lines.append(f"CALL {rng.choice(tools)} {json.dumps({'name': f'{rng.choice(WORDS)}.example'})}")
        records = [{"address": address(rng), "note": phrase(rng, 24)} for _ in range((size - 1500) // calls // 225)]
        lines.append(f"RESULT {json.dumps(records, indent=1)}")
        seen += [record["address"] for record in records]
    values = [*rng.sample(seen, 8), address(rng)]
    return "\n".join([*lines, "ASSISTANT: " + "\n".join(f"- {value}: {paragraph(rng, 2)}" for value in values), ""])
