"""Opens a Parquet file within the limits on what a file may unpack to."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from scorelake.errors import LogError
from scorelake.readers.files import STILL_WRITING, LogFile

BYTES_PER_CELL = 8


@contextmanager
def open_parquet(file: LogFile) -> Iterator[Any]:
    import pyarrow.parquet  # here, so that commands which read no log do not load it

    with file.open() as stream:
        try:
            parquet = pyarrow.parquet.ParquetFile(stream)
            listed = parquet.metadata
            stored = sum(
                listed.row_group(at).total_byte_size for at in range(listed.num_row_groups)
            )
            in_cells = listed.num_rows * listed.num_columns * BYTES_PER_CELL
            file.limits.check_unpacked(max(stored, in_cells), file.path.stat().st_size)
            yield parquet
        except (pyarrow.ArrowException, OSError, ValueError, OverflowError):
            raise LogError("is not a whole Parquet file.", fix=STILL_WRITING) from None
