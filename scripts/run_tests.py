#!/usr/bin/env python3
"""Run the linters and the tests. With arguments, run only pytest, and pass them to it."""

import os
import shutil
import subprocess
import sys

from environment import prepare, run

LINTERS = (("ruff", "check", "."), ("ruff", "format", "--check", "."), ("mypy",), ("lint-imports",))


def provide_browser() -> None:
    """The browser tests use the system's Chromium, or else Playwright's own."""
    if shutil.which("chromium") or shutil.which("chromium-browser"):
        return
    if sys.platform == "linux" and os.geteuid() == 0 and shutil.which("apt-get"):
        subprocess.run(["apt-get", "update", "-qq"], check=False)
        variables = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run(
            ["apt-get", "install", "-y", "-qq", "chromium"], env=variables, stdout=subprocess.DEVNULL, check=False
        )
    if not shutil.which("chromium") and run("playwright", "install", "chromium"):
        sys.exit(
            "The browser tests need Chromium. Install it (on Debian: `sudo apt install chromium`) and run this again."
        )


def main(arguments: list[str]) -> int:
    prepare("dev")
    provide_browser()
    commands = [("pytest", *arguments)] if arguments else [*LINTERS, ("pytest", "--numprocesses", "auto")]
    failed = [" ".join(command) for command in commands if run(*command)]
    for command in failed:
        print(f"Failed: {command}", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
