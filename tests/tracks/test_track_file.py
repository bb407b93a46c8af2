import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.vocabulary import TIPOS
from bitacorista_tui.trackfiles import compaction, decisions, lines
from bitacorista_tui.trackfiles.registry import Registry
from bitacorista_tui.trackfiles.track import Track

SAMPLE = Path(__file__).with_name("sample") / "bitacora" / "tracks"
CLEAN = (SAMPLE / "TRACK-002" / "track.md").read_text(encoding="utf-8")
REGISTRY = (SAMPLE / "tracks.md").read_text(encoding="utf-8")

AS_PEOPLE_SAVE_IT = {
    "BOM": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "quoted values": lambda text: re.sub(r"(?m)^(\w+): (.*)", r'\1: "\2"', text),
    "a comment": lambda text: text.replace("status: active", "status: 'active' # for now"),
    "letter case": lambda text: text.replace("status: active", "Status: Active").replace("# Tasks", "# TASKS"),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "no last newline": str.rstrip,
    "a title on top": lambda text: "# Labels\n\n" + text,
    "deeper headings": lambda text: text.replace("\n# ", "\n## ").replace("## Overview", "# Labels\n## Overview"),
    "other bullets": lambda text: text.replace("\n- ", "\n* "),
    "a nested key": lambda text: text.replace("priority:", "review:\n  status: pending\npriority:"),
    "an example in code": lambda text: text.replace("# Tasks\n", "```\n# Log\n```\n# Tasks\n```\n- [ ] no\n```\n"),
    "extra sections": lambda text: text.replace("# Log", "# Risks\n- toner\n# Log") + "\n# Links\n- the manual\n",
}


def reading(track):
    return track.status, track.priority, track.title, track.updated_at, track.tasks, track.decisions, track.log


@pytest.mark.parametrize("form", AS_PEOPLE_SAVE_IT)
def test_a_file_reads_and_edits_as_if_clean(tree, form):
    Path(tree.track_path("TRACK-002")).write_bytes(AS_PEOPLE_SAVE_IT[form](CLEAN).encode())
    before = tree.get("2")
    assert reading(before) == reading(Track("TRACK-002", CLEAN))
    after = tree.log("2", "hello")
    assert after.log[:-1] == before.log and after.log[-1].text == "hello"
    lost = set(before.text.splitlines()) - set(after.text.splitlines())
    assert [line.partition(":")[0] for line in lost] == ["updated_at"]
    assert tree.validate().errors == []


def test_an_edit_keeps_every_other_byte(tree):
    mixed = CLEAN.replace("\n", "\r\n", 12).replace("priority:", "owner:  ana \r\npriority:") + "\n# Links\n- manual"
    Path(tree.track_path("TRACK-002")).write_bytes(mixed.encode())
    track = tree.tick("2", tree.get("2").find_task("lay out"))
    expected = mixed.replace("[ ] Lay", "[x] Lay").replace("at: 2027-01-01T09:53:26.559Z", f"at: {track.updated_at}")
    assert Path(tree.track_path("TRACK-002")).read_bytes() == expected.encode()


def test_a_task_that_moved_is_not_ticked_by_mistake(tree, edit):
    task = tree.get("2").find_task("2")
    edit("- [x] Choose a printer\n", "")
    with pytest.raises(Refusal, match="changed"):
        tree.tick("2", task)


def test_a_two_line_message_from_bitacora_cli_is_one_item(tree):
    assert tree.get("3").log[-1].text == "committee meets next month\nsecond line of the same message"


def test_a_file_in_utf_16_is_read_as_if_clean(tree):
    Path(tree.track_path("TRACK-002")).write_bytes(CLEAN.encode("utf-16"))
    assert tree.get("2").text == CLEAN
    assert tree.log("2", "hello").log[-1].text == "hello"


PIECES = [
    *'\n\r|#-:"\\ \0\u2028',
    "---\n",
    "\n```\n",
    "\n# Log\n",
    "\n## Tasks\n",
    "- [ ] ",
    "<!--",
    "0001-01-01T00:00+05:00 |",
]
noise = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=6).map("".join)
words = noise.filter(str.strip)


@st.composite
def damaged(draw, text):
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(text)))
        text = text[:start] + draw(noise) + text[start + draw(st.integers(0, 8)) :]
    return text


@settings(max_examples=400)
@given(damaged(CLEAN))
def test_a_damaged_track_is_refused_or_stays_usable(text):
    try:
        track = Track("TRACK-002", text)
    except Refusal:
        return
    logged = track.with_line("Log", "- 2030-01-01 | hello")
    assert [item for item in logged.log if item.when][-1].text == "hello"
    assert reading(logged)[:-1] == reading(track)[:-1]
    summary = compaction.summary(track, "history.md", "2030-01-01T00:00:00.000Z")
    assert summary.status == "completed"


@given(damaged(REGISTRY))
def test_a_damaged_registry_still_gets_its_row(text):
    registry = Registry(text)
    registry.update(Track("TRACK-004", CLEAN).with_fields(title="Labels"))
    assert "TRACK-004" in Registry(registry.text())


@given(words)
def test_any_text_stays_one_title_one_task_and_one_log_line(text):
    line, clean = lines.single(text, "text"), Track("TRACK-002", CLEAN)
    track = clean.with_fields(title=line).with_line("Tasks", f"- [ ] {line}").with_line("Log", f"- 2030-01-01 | {line}")
    assert (track.title, track.tasks[-1].text, track.log[-1].text) == (line, line, line)
    assert len(track.text.splitlines()) == len(CLEAN.splitlines()) + 3


@given(words, st.sampled_from(TIPOS), words)
def test_a_decision_comes_back_as_it_was_written(text, tipo, reason):
    decision = decisions.Decision(lines.single(text, "text"), tipo, reason=lines.single(reason, "text") + ".")
    assert decisions.parse(decisions.spell(decision)) == decision
