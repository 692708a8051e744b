import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import inspector
from inspector.errors import InspectorError
from inspector.importers import open_bytes, open_path
from inspector.recording import lines
from inspector.recording.records import Record, Request, Response
from inspector.recording.redaction import Redactor
from inspector.recording.writer import Writer
from inspector.stream.loading import Follower
from tests.support import scripts
from tests.support.servers import KEY
from tests.support.streams import DATA, RECORDINGS, opened, rules
from tests.tools import make_recordings

FORMAT_1 = (DATA / "format-1.jsonl").read_bytes()


def test_format_1_opens_whole():
    report = inspector.check(FORMAT_1)
    assert (report.verdict, report.events, report.usage.output, report.model) == (
        "ok",
        36,
        32,
        "smollm2",
    )
    assert round(report.timing.first_token, 3) == 0.277
    assert inspector.assemble(FORMAT_1)["content"][0]["text"].startswith(
        "A river is a body of water"
    )


@given(st.binary(max_size=30), st.sampled_from(["read", "encoded"]))
def test_any_bytes_come_back_as_they_went(data, kind):
    for record in (Record(0.5, kind, data), Record(None, "request", Request(body=data))):
        assert lines.decode(lines.encode(1, record)) == record


def test_unknown_kinds_and_fields_and_an_editors_changes_are_passed_over():
    header, *rest = FORMAT_1.splitlines()
    extra = [b'[0.1,1,"weather",{"sky":"blue"}]', b""]
    edited = b"\r\n".join([header, *extra, *rest]).replace(b'"status"', b'"new":1,"status"')
    for data in (
        edited,
        edited.replace(b"\n", b""),
        b"\xef\xbb\xbf" + edited,
        edited.decode().encode("utf-16"),
    ):
        assert inspector.check(data) == inspector.check(FORMAT_1)


def test_a_torn_last_line_loses_only_itself():
    report = inspector.check(FORMAT_1[:-400])
    assert (report.verdict, report.events > 25) == ("unfinished", True)


def test_a_damaged_line_is_said():
    damaged = FORMAT_1.replace(b'"text","event: content_block_delta', b'"text",event', 1)
    assert [finding.rule for finding in inspector.check(damaged).findings] == ["damaged-record"]


def test_a_later_version_is_refused_by_name():
    with pytest.raises(InspectorError, match="format 2"):
        open_bytes([FORMAT_1.replace(b'"inspector":1', b'"inspector":2')])


def test_a_recording_is_live_while_its_writer_holds_it(tmp_path):
    path, body = tmp_path / "r.jsonl", scripts.weather("anthropic")
    writer = Writer.create(path)
    follower = Follower(open_path(path), 1)
    for number, data in ((1, body[:700]), (2, b"another exchange"), (1, body[700:1400])):
        writer.write(number, Record(0.1, "read", data))
        while follower.pump():
            assert not follower.stream.closed
    assert follower.stream.events.body.size == 1400
    writer.close()
    assert follower.pump() and follower.stream.closed
    assert rules(opened(path), "note") == ["interrupted"]
    assert path.stat().st_mode & 0o777 == 0o600
    with pytest.raises(InspectorError, match="never overwritten"):
        Writer.create(path)


@pytest.mark.parametrize(
    "request_",
    [
        Request(headers=[("Authorization", f"Bearer {KEY}")]),
        Request(headers=[("X-My-Gateway-Secret", KEY), ("x-note", f"it is {KEY}")]),
        Request(headers=[("Cookie", f"session={KEY}")]),
        Request(headers=[("referer", f"https://h/?access_token={KEY}")]),
        Request(url=f"https://h/v1?alt=sse&key={KEY}"),
        Request(url=f"https://user:{KEY}@h/v1"),
        Request(body=json.dumps({"mcp_servers": [{"authorization_token": KEY}]}).encode()),
        Request(body=json.dumps({"tools": [{"type": "mcp", "headers": {"x": KEY}}]}).encode()),
    ],
)
def test_a_secret_is_masked_wherever_it_travels(request_):
    assert KEY not in repr(Redactor().request(request_))


def test_harmless_names_are_spared():
    headers = [
        ("anthropic-ratelimit-input-tokens-limit", "9"),
        ("x-ratelimit-remaining-tokens", "8"),
    ]
    assert Redactor().response(Response(headers=headers)).headers == headers


def test_the_scripted_recordings_are_what_their_script_makes():
    for name, made in make_recordings.recordings():
        assert (RECORDINGS / f"{name}.jsonl").read_bytes() == make_recordings.encoded(made), name


def test_a_recording_with_a_very_long_first_line_opens():
    header, _, rest = FORMAT_1.partition(b"\n")
    padded = json.dumps(json.loads(header) | {"remark": "x" * 100_000}).encode()
    assert inspector.check(padded + b"\n" + rest).events == 36
