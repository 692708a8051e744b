"""Fields of a delta beyond text and tool calls.

Only the fields that are known to stream are joined. Any other is taken to be repeated whole,
which is what compatible servers do with `format`, `channel` and the like.
"""

from inspector.wire.jsontext import Json, Object

_STREAMED = frozenset(("text", "thinking", "summary", "data", "transcript"))
# These say something about one chunk, not about the message.
_PER_CHUNK = frozenset(("index", "token_id"))


class _Pieces(list[str]):
    """A string in the making. Joining once keeps the work linear."""


class Extras:
    def __init__(self) -> None:
        self._fields: Object = {}

    def take(self, field: str, value: Json) -> None:
        if field in _PER_CHUNK:
            return
        known = self._fields.get(field)
        if isinstance(value, list):
            items = self._fields[field] = known if isinstance(known, list) else []
            for item in value:
                if not (items and _continues(items[-1], item)):
                    items.append({} if isinstance(item, dict) else item)
                if isinstance(item, dict):
                    _merge(items[-1], item)
        elif isinstance(value, dict):
            self._fields[field] = _merge(known if isinstance(known, dict) else {}, value)
        else:
            self._fields[field] = value

    def build(self) -> Object:
        return {field: _joined(value) for field, value in self._fields.items()}


def _continues(last: Json, item: Json) -> bool:
    if not (isinstance(last, dict) and isinstance(item, dict) and "index" in item):
        return False
    # Each encrypted detail is whole, though several may share an index.
    whole = item.get("type") == "reasoning.encrypted"
    return not whole and all(last.get(key) == item.get(key) for key in ("index", "type"))


def _merge(known: Object, news: Object) -> Object:
    for key, value in news.items():
        if key in _STREAMED and isinstance(value, str):
            if not isinstance(known.get(key), _Pieces):
                known[key] = _Pieces()
            known[key].append(value)
        elif value is not None or key not in known:
            known[key] = value
    return known


def _joined(value: Json) -> Json:
    if isinstance(value, _Pieces):
        return "".join(value)
    if isinstance(value, list):
        return [_joined(item) for item in value]
    if isinstance(value, dict):
        return {key: "".join(v) if isinstance(v, _Pieces) else v for key, v in value.items()}
    return value
