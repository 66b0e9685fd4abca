"""A versioned result lake for LLM benchmark runs."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

_here = Path(__file__).parent
if (_here / "schemas.pyi").exists():  # a checkout: wheels leave the stubs out
    __path__.append(str(_here.parents[1]))

__version__ = "0.1.0"

__all__ = [
    "Lake",
    "Recorder",
    "ScorelakeError",
    "build",
    "compare",
    "diff",
    "export_every_eval_ever",
    "export_table",
    "gate",
    "gc",
    "init",
    "pull",
    "push",
    "snapshots",
    "tag",
    "verify",
]

if TYPE_CHECKING:
    from scorelake.api.building import build
    from scorelake.api.comparing import compare, gate
    from scorelake.api.exporting import export_every_eval_ever, export_table
    from scorelake.api.history import diff, gc, snapshots, tag, verify
    from scorelake.api.lake import Lake
    from scorelake.api.recorder import Recorder
    from scorelake.api.sharing import pull, push
    from scorelake.api.starting import init
    from scorelake.errors import ScorelakeError
else:
    _HOMES = {
        "Lake": "api.lake",
        "Recorder": "api.recorder",
        "ScorelakeError": "errors",
        "build": "api.building",
        "compare": "api.comparing",
        "diff": "api.history",
        "export_every_eval_ever": "api.exporting",
        "export_table": "api.exporting",
        "gate": "api.comparing",
        "gc": "api.history",
        "init": "api.starting",
        "pull": "api.sharing",
        "push": "api.sharing",
        "snapshots": "api.history",
        "tag": "api.history",
        "verify": "api.history",
    }

    def __getattr__(name):
        """Each name is imported on first use, so that every command starts quickly."""
        if name not in _HOMES:
            raise AttributeError(f"module 'scorelake' has no attribute {name!r}")
        return getattr(import_module(f"scorelake.{_HOMES[name]}"), name)
