"""Small corpora and real commands for tests."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[1]
SAMPLES = REPOSITORY.parent / "shared" / "samples"
needs_samples = pytest.mark.skipif(not SAMPLES.is_dir(), reason="the sample sets are not beside the checkout")

RUBRIC = """\
# e01 — Hosts in a /28

| | |
|---|---|
| **Difficulty** | easy |
| **Domain** | networking |
| **Tools expected** | `subnet_calc` |

## Ground truth

A /28 has 14 usable hosts.

## Scoring (10 points)

### Correctness (6)

- (4) Gives fourteen usable hosts
- (2) Names the broadcast address

### Tool use (3)

- (3) Calls `subnet_calc` before answering

### Communication (1)

- (1) Puts the answer first

### Automatic deductions

- −2 each invented value, up to −4
- −1 intent-without-call
- Ignores the prefix length: total capped at 5
- automatic fail
"""

TRANSCRIPT = 'USER: How many hosts fit a /28?\n[1] CALL subnet_calc {"cidr": "/28"}\n[2] RESULT 14\nASSISTANT: 14.\n'


def worksheet(awards=(4, 2, 3, 1), invented=0, intent=False, cap=False, fail=False, total="?"):
    """A worksheet for RUBRIC in the notation that `new-round` writes."""
    box = {True: "[x]", False: "[ ]"}
    return f"""\
### Correctness (6)

- ({awards[0]}/4) Gives fourteen usable hosts
- ({awards[1]}/2) Names the broadcast address

### Tool use (3)

- ({awards[2]}/3) Calls `subnet_calc` before answering

### Communication (1)

- ({awards[3]}/1) Puts the answer first

### Automatic deductions

- {box[invented > 0]} −2 each invented value, up to −4{f" ×{invented}" if invented > 1 else ""}
- {box[intent]} −1 intent-without-call
- {box[cap]} Ignores the prefix length: total capped at 5
- {box[fail]} automatic fail

Total: {total}/10
"""


def write_files(root, files):
    """Write `{relative path: text or bytes}` under `root`, and return `root`."""
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def task_files(folder="easy/e01-hosts", rubric=RUBRIC, **rounds):
    """The files of one task, with a worksheet and a transcript for each round."""
    task_id = folder.rsplit("/", 1)[-1].split("-")[0]
    files = {f"{folder}/rubric.md": rubric.replace("# e01 ", f"# {task_id} ")}
    for name, text in rounds.items():
        files |= {f"{folder}/{name}/grade.md": text, f"{folder}/{name}/result.txt": TRANSCRIPT}
    return files


def run(*arguments, cwd=None, module="rubricary", env=None):
    """Run `rubricary` (or another module's command) as a whole process. No run may end in a traceback."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        [sys.executable, "-m", module, *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, "PATH": path, **(env or {})},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done
