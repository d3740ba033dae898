#!/usr/bin/env python3
"""Build this repository's site and serve it. Arguments go to `mkdocs serve`."""

import sys

from environment import prepare, run

if __name__ == "__main__":
    prepare()
    sys.exit(run("mkdocs", "serve", *sys.argv[1:]))
