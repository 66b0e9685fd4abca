"""Files in, records out. Each module in `formats/` reads one format and exports `READER`.

The names here, with `scorelake.schemas`, are all that a reader in another package needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from scorelake.errors import LogError
from scorelake.readers.commands import Command, Rerun
from scorelake.readers.files import Listing, LogFile, decode_json
from scorelake.readers.item_fields import item_fields
from scorelake.readers.reader import Log, Reader, Splitting
from scorelake.readers.shares import Share
from scorelake.readers.text_hashes import pairing_hash

if TYPE_CHECKING:
    from scorelake.readers.configs import describe
    from scorelake.readers.flattening import flatten_settings
else:
    _HOMES = {"describe": "configs", "flatten_settings": "flattening"}

    def __dir__():
        return sorted({*globals(), *_HOMES})

    def __getattr__(name):
        """These compile the patterns of credentials, which a question to the lake never needs."""
        if name not in _HOMES:
            raise AttributeError(f"module 'scorelake.readers' has no attribute {name!r}")
        return getattr(import_module(f"scorelake.readers.{_HOMES[name]}"), name)


__all__ = [
    "Command",
    "Listing",
    "Log",
    "LogError",
    "LogFile",
    "Reader",
    "Rerun",
    "Share",
    "Splitting",
    "decode_json",
    "describe",
    "flatten_settings",
    "item_fields",
    "pairing_hash",
]
