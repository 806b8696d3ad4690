#!/usr/bin/env python3
"""The same as the `abbacus` command."""

from abbacus.cli import main

if __name__ == "__main__":
    main()
