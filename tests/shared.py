"""The public corpora and benchmarks, which lie beside the checkout or are absent."""

from functools import cache
from pathlib import Path

import pytest
from lxml import etree

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the public corpora are not at ../shared")


@cache
def tei_schema(name="tei_all"):
    """Compiling it takes long."""
    return etree.RelaxNG(file=str(SHARED / f"schemas/{name}.rng"))
