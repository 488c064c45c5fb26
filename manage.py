#!/usr/bin/env python
"""The `bsee` command, Django's management commands included, run from this checkout."""

from bsee.cli import main

if __name__ == "__main__":
    main(prog_name="bsee")
