import gzip
import json
import sys
import zlib

import brotli
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inspector.limits import LimitError
from inspector.wire.array import ArrayFramer
from inspector.wire.encoding import EncodingError, Inflater, inflate
from inspector.wire.frames import Frames

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

awkward = st.text('{}[]"\\,\né', max_size=6)
values = st.recursive(awkward, lambda inner: st.lists(inner, max_size=3), max_leaves=5)
PACKERS = [
    ("gzip", gzip.compress),
    ("deflate", zlib.compress),
    ("deflate", lambda data: zlib.compress(data, wbits=-15)),
    ("br", lambda data: brotli.compress(data, quality=1)),
    ("zstd", zstd.compress),
]


@given(st.lists(st.dictionaries(awkward, values, max_size=3), max_size=4), st.integers(1, 30))
def test_an_array_gives_its_elements_under_any_split(elements, piece):
    body, framer, frames = json.dumps(elements, indent=1).encode(), ArrayFramer(), Frames()
    for at in range(0, len(body), piece):
        framer.feed(body[at : at + piece], frames)
    framer.finish(frames)
    assert list(map(json.loads, frames.data)) == elements
    assert frames.lines == [body[:offset].count(b"\n") + 1 for offset in frames.offsets]
    assert (frames.flaws, framer.broke_off_in) == ([], None)


@pytest.mark.parametrize(("name", "pack"), PACKERS)
def test_encodings_are_undone_bytewise(name, pack):
    body, inflater = b"data: the same again\n\n" * 50_000, Inflater(name)
    packed = pack(body)
    assert b"".join(p for byte in packed for p in inflater.feed(bytes([byte]))) == body
    assert inflate(packed, name) == body


@pytest.mark.parametrize(("name", "pack"), PACKERS)
def test_a_bomb_is_refused(name, pack):
    with pytest.raises(LimitError, match="400 times"):
        inflate(pack(bytes(100_000_000)), name)


@pytest.mark.parametrize("name", ["gzip", "br", "zstd", "rot13"])
def test_plain_bytes_under_an_encoding_are_an_error(name):
    with pytest.raises(EncodingError, match=name):
        inflate(b"event: message_start\n" * 9, name)
