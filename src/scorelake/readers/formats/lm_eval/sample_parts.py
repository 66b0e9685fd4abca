"""The two parts of a sample: the item as it was sent, and what the model and scorer made of it."""

from functools import cache
from typing import Any, ClassVar

import msgspec

from scorelake.readers.text_hashes import fingerprint_of_texts, hashes_of_texts, trimmed_hash
from scorelake.schemas import fingerprint

Doc = dict[str, Any]

NOTHING_EXTRACTED = "[invalid]"


class Request(msgspec.Struct, gc=False):
    context: Any = msgspec.field(name="arg_0", default=None)
    continuation: Any = msgspec.field(name="arg_1", default=None)
    """Or, for a request to generate, its settings."""
    media: Any = msgspec.field(name="arg_2", default=None)


Arguments = dict[str, Request | list[Any] | str | None] | list[Any] | str | None


class Item(msgspec.Struct, kw_only=True, gc=False):
    doc_id: int | str
    doc: Doc
    target: Any = None
    arguments: Arguments = None

    def requests(self) -> list[Request]:
        """Up to 0.4.2 each is a plain list."""
        if isinstance(self.arguments, dict):
            return [each for each in self.arguments.values() if isinstance(each, Request)]
        return [Request(*each[:3]) for each in self.arguments or () if isinstance(each, list)]


class ItemAlone(Item, kw_only=True, forbid_unknown_fields=True):
    """All of an item and nothing else, as the start of a line that lm-eval wrote."""

    target: Any
    arguments: Arguments


class Response(msgspec.Struct, kw_only=True, gc=False):
    resps: Any = None
    filtered_resps: Any = None
    filter: str | None = None
    doc_hash: str | None = None
    """It is of the item, but is written after the reply."""
    metric_fields: ClassVar[tuple[tuple[str, str], ...]] = ()

    def output_hash(self) -> str | None:
        return fingerprint(self.resps) if self.resps else None

    def hashes(self) -> tuple[str | None, str | None]:
        """Of the reply as it is, and without the white space around it."""
        if not self.resps:
            return None, None
        return fingerprint(self.resps), trimmed_hash(self.resps, fingerprint)

    def scores(self) -> dict[str, Any]:
        """What was logged for the metrics that `response_with` was given."""
        scores = {}
        for field, metric in self.metric_fields:
            if (logged := getattr(self, field)) is not msgspec.UNSET:
                scores[metric] = logged
        return scores


class TextResponse(Response, kw_only=True):
    """Since 0.4.3 even likelihoods are logged as text, which is quicker to hash."""

    resps: list[list[str | list[str]]] | None = None

    def output_hash(self) -> str | None:
        return fingerprint_of_texts(self.resps) if self.resps else None

    def hashes(self) -> tuple[str | None, str | None]:
        return hashes_of_texts(self.resps) if self.resps else (None, None)


SAMPLE_FIELDS = (*Item.__struct_fields__, *Response.__struct_fields__)


@cache
def response_with(metrics: tuple[str, ...], base: type[Response]) -> type[Response]:
    """A metric's name can be any text, so each gets a numbered field that is read from it."""
    numbered = tuple((f"metric_{position}", metric) for position, metric in enumerate(metrics))
    fields = [
        (field, Any, msgspec.field(name=metric, default=msgspec.UNSET))
        for field, metric in numbered
    ]
    namespace = {"metric_fields": numbered}
    return msgspec.defstruct("Scored", fields, bases=(base,), namespace=namespace, kw_only=True)  # type: ignore[return-value]
