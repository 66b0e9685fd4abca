"""The Dagster assets and checks. They order the library's steps, and hold no formula."""

from .checks import quality_checks
from .names import Names
from .report import report_asset
from .tables import lake_assets

__all__ = ["Names", "lake_assets", "quality_checks", "report_asset"]
