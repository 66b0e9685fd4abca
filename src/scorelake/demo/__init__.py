"""Simulated evaluation logs of fictional models, in the formats that real harnesses write."""

from .inspect_log import write_inspect_log
from .lm_eval_log import write_lm_eval_log
from .runs import Answer, Item, SimulatedRun, make_items, run_from_scores
from .score_table import TableRow, write_score_table
from .story import DEFAULT_SEED, is_demo, write_demo

__all__ = [
    "DEFAULT_SEED",
    "Answer",
    "Item",
    "SimulatedRun",
    "TableRow",
    "is_demo",
    "make_items",
    "run_from_scores",
    "write_demo",
    "write_inspect_log",
    "write_lm_eval_log",
    "write_score_table",
]
