"""The Dagster assets and checks. They order the library's steps, and hold no formula."""

from .checks import CHECKS
from .tables import ASSETS

__all__ = ["ASSETS", "CHECKS"]
