import gzip
import json
import os
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.errors import InputError
from sim.files import documents
from sim.files.documents import read_batch, read_document, rewrite_document, write_document
from sim.files.formatting import edited_toml, json_text, toml_text

CONTENT = {"game": "1870", "players": ["Zoë", "Bo"], "cash": 40}
TOML = 'game = "1870"\nplayers = ["Zoë", "Bo"]\ncash = 40\n'
JSON = '{"game": "1870",\n"players": ["Zoë", "Bo"],\n"cash": 40}\n'


@pytest.fixture
def read(tmp_path):
    def read(data, name="file.txt"):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return read_document(tmp_path / name).content

    return read


@pytest.mark.parametrize("text", [TOML, JSON], ids=["toml", "json"])
@pytest.mark.parametrize(
    "saved",
    [
        *(
            pytest.param(lambda text, e=encoding: text.encode(e), id=encoding)
            for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
        ),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: f"```toml\n{text}```\n",
        lambda text: text.replace('"1870"', "\u201c1870\u201d"),
        lambda text: text.replace('"Bo"', "\u2018Bo\u2019"),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace('"Bo"]', '"Bo",]'),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(read, text, saved):
    assert read(saved(text)) == CONTENT


@pytest.mark.parametrize(
    "text", ["[[plans]]\na = 1", '\n[[ "plans" ]]\na = 1', "[plans]\na = 1", "[1870]\na = 1"]
)
def test_toml_may_start_with_a_table(read, text):
    assert read(text) == tomllib.loads(text)


NAMES = ["Zoë", "O\u2019Neil", "ÿþ", "€", "ÉÉÉÉ", "Œ", "Łukasz", "李雷", "Иван", "محمد", "😀"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("file", ["a.json", "a.jsonl"])
def test_a_name_is_read_as_written_and_a_guess_is_told(tmp_path, encoding, file):
    path, is_guess = tmp_path / file, encoding == "cp1252"
    for names in ([name] * count for name in NAMES[: 6 if is_guess else None] for count in (1, 99)):
        path.write_text(json.dumps({"players": names}, ensure_ascii=False), encoding)
        document = next(read_batch(path))[1] if file == "a.jsonl" else read_document(path)
        assert document.content == {"players": names}
        assert ["Windows-1252" in each.cause for each in document.warnings] == [True] * is_guess


@pytest.mark.parametrize("encoding", ["cp1251", "shift_jis", "gbk"])
def test_another_encoding_is_warned_of_only_where_it_affects_a_value(tmp_path, encoding):
    path = tmp_path / "a.toml"
    path.write_text('# Иван\u2026\nname = "Ivan"', encoding)
    assert read_document(path) == documents.Document(str(path), {"name": "Ivan"})
    path.write_text('name = "Иван"', encoding)
    assert "save the file as UTF-8" in read_document(path).warnings[0].cause


def test_repairs_leave_strings_alone(read):
    name = "\u201cA\u201d\u00a0// b,] /* c */"
    assert read(f'// note\n{{"name": "{name}", /* more */}}') == {"name": name}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "is empty"),
        ("# only a comment", "is empty"),
        (b"\x89PNG\r\n\0\0", "not a text file"),
        ("<!doctype html>", "web page"),
        ("[{}, {}]", "one position a line"),
        ('{"a": 1}\n{"a": 2}', "line 2, column 1: a second object"),
        ('{"a": {"b": 1, "b": 2}}', r"a\.b: this key is given twice"),
        ('// c\n{"a": {"b": 1, "b": 2,}}', r"a\.b: this key is given twice"),
        ('// é\n{"é": 1 /* c */ "b": 2}', "line 2, column 17: not valid JSON"),
        ('// c\n{"a": ' + "[" * 99999, "nested more than 32"),
        ("a = 1\na = 2\n", "line 2: 'a = 2': this key is given twice"),
        ('{"a": [1, NaN]}', r"a\[1\]: nan is not a usable number"),
        ('{"a": 1e999}', "a: inf is not"),
        ("a = inf", "a: inf is not"),
        ('{"a": 99999999999999999999}', "a: the number is too large"),
        ('{"a": ' + "9" * 9999 + "}", "far too long"),
        ("a = " + "9" * 9999, "far too long"),
        ('{"a": ' + "[" * 40 + "]" * 40 + "}", "nested more than 32"),
        ('{"a": ' + "[" * 99999, "nested more than 32"),
        ("a = " + "[" * 99999, "nested more than 32"),
        ("a." * 99999 + "a = 1", "nested more than 32"),
        ('{"a": 1\n "b": 2}', "line 2, column 2: not valid JSON"),
        ("x = 1\nB11 = 57/1\n", "line 2: .* text needs quotes"),
        ('Kansas City = "57/1"\n', "a key with spaces needs quotes"),
        ("phase =\n", "the value is missing"),
        ('a = ["b",\n', "cut off"),
        (gzip.compress(JSON.encode(), mtime=0)[:-9], "cut off or damaged"),
        ("format_version = 3", "format_version: 3 is newer than"),
        ('{"format_version": "one"}', "format_version: expected a whole number"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_a_bad_file_is_refused_with_its_name_place_and_cause(read, data, message):
    with pytest.raises(InputError, match=rf"file\.txt: .*{message}"):
        read(data)


def test_json_cut_off_anywhere_says_so(read):
    text = json.dumps({"a": [1.5, True, None, "é\n"], "b": {"c": -20}})
    for end in range(1, len(text)):
        with pytest.raises(InputError, match="cut off"):
            read(text[:end])


def test_the_size_limit_counts_unpacked_bytes(read):
    with pytest.raises(InputError, match="larger than 16 MB"):
        read(gzip.compress(b" " * (documents.MAX_FILE_BYTES + 1), 1))


def test_missing_files_and_folders_are_bad_input(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_document(tmp_path / "none")
    with pytest.raises(InputError, match="is a directory"):
        read_document(tmp_path)
    with pytest.raises(InputError, match="its folder does not exist"):
        write_document(tmp_path / "none" / "a.json", CONTENT)


def test_half_a_character_is_mended_and_dates_become_text(read):
    assert read(r'{"\ud83d": ["a\ud83d"]}') == {"\ufffd": ["a\ufffd"]}
    assert read('```\n{"a": "\\ud83d"}\n```') == {"a": "\ufffd"}
    assert read("day = 2026-01-02") == {"day": "2026-01-02"}


def test_messages_carry_no_control_characters(read):
    with pytest.raises(InputError) as caught:
        read(r'{"\u001b[2J": NaN}')
    assert "\x1b" not in str(caught.value)


@pytest.mark.parametrize(
    "saved", [str.encode, lambda text: text.encode("utf-16"), lambda t: gzip.compress(t.encode())]
)
def test_a_batch_goes_on_past_a_bad_line(tmp_path, saved):
    path = tmp_path / "batch.jsonl"
    path.write_bytes(saved('{"a": 1}\r\n  \r\n{"a":\r\n// note\r\n{"a": 3}'))
    first, second, third = read_batch(path)
    assert (first[0], first[1].content, third[0], third[1].content) == (1, {"a": 1}, 5, {"a": 3})
    assert "batch.jsonl: line 3: column 6" in str(second[1])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x" * 1_000_001, "over 1,000,000"),
        ('[\n{"a": 1}\n]', "a batch has one whole object a line"),
    ],
    ids=["endless line", "array"],
)
def test_what_is_no_batch_gives_one_fault(tmp_path, text, message):
    (tmp_path / "batch.jsonl").write_text(text)
    with pytest.raises(InputError, match=f"line 1: {message}"):
        list(read_batch(tmp_path / "batch.jsonl"))


def test_a_batch_cut_off_within_a_character_says_so(tmp_path):
    (tmp_path / "batch.jsonl").write_bytes('{"a": 1}\n'.encode("utf-16")[:-1])
    with pytest.raises(InputError, match=r"batch\.jsonl: the utf-16.* text is cut off"):
        list(read_batch(tmp_path / "batch.jsonl"))


def test_short_toml_stays_on_one_line():
    content = {
        "players": {"Ann": {"cash": 1, "shares": {"FW": 2}}},
        "a": [{"b": "\x1b"}],
        "c": None,
    }
    assert toml_text(content).splitlines() == [
        'a = [{b = "\\u001b"}]',
        "",
        "[players]",
        "Ann = {cash = 1, shares = {FW = 2}}",
    ]


VALUES = st.recursive(
    st.booleans() | st.integers(-(10**9), 10**9) | st.text(max_size=40),
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(st.text(max_size=5), inner),
    max_leaves=15,
)
CONTENTS = st.dictionaries(st.sampled_from(["a", "b", "c d"]), VALUES)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(CONTENTS, CONTENTS)
def test_written_and_edited_text_reads_back(old, new):
    assert json.loads(json_text(old)) == old
    assert tomllib.loads(toml_text(old)) == old
    assert tomllib.loads(edited_toml(toml_text(old), new)) == new


def test_a_rewrite_keeps_comments_and_language(tmp_path):
    path = tmp_path / "game.txt"
    path.write_text('# Friday\nmoves = [\n  "a", # bold\n  "b",\n]\n\n[t] # table\nx = 1\n')
    content = {"moves": ["a", "c", "d"], "t": {"x": 2}, "more": ["e"]}
    rewrite_document(path, content)
    assert tomllib.loads(path.read_text()) == content
    assert all(comment in path.read_text() for comment in ("# Friday", "# bold", "# table"))


def test_an_interrupted_write_leaves_the_old_file_alone(tmp_path, monkeypatch):
    path = tmp_path / "game.toml"
    path.write_text(TOML, encoding="utf-8")

    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_document(path, {"game": "other"})
    assert list(tmp_path.iterdir()) == [path]
    assert read_document(path).content == CONTENT


def test_a_write_keeps_links_and_permissions(tmp_path):
    real, link = tmp_path / "real.json", tmp_path / "link.json"
    real.write_text("{}")
    real.chmod(0o600)
    link.symlink_to(real)
    write_document(link, CONTENT)
    assert link.is_symlink()
    assert (read_document(real).content, real.stat().st_mode & 0o777) == (CONTENT, 0o600)
