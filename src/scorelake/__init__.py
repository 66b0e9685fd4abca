"""A versioned result lake for LLM benchmark runs."""

from pathlib import Path

_here = Path(__file__).parent
if (_here / "schemas.pyi").exists():  # a checkout: wheels leave the stubs out
    __path__.append(str(_here.parents[1]))

__version__ = "0.1.0"
