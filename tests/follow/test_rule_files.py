import os
from pathlib import Path

import pytest

from bitacorista_tui.memory.sharing.ruletext import rules_in

AGENTS = """\
# Shop

A small storefront, built in the spring.

## Commands
- `npm test` runs the tests

```sh
# never run this twice
npm run seed
```

## Conventions
- **Never** use jQuery.
- Always write commit messages
  in English.

## Do not use
- Moment.js
"""
RULES = ["Never use jQuery.", "Always write commit messages in English.", "Do not use Moment.js"]


@pytest.fixture
def here(at, project):
    return lambda: at(project)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_only_rules_are_offered_and_none_counts_until_accepted(here, encoding):
    Path("AGENTS.md").write_bytes(AGENTS.replace("\n", "\r\n").encode(encoding))
    assert [(file.name, file.rules) for file in here().instructions.offered()] == [("AGENTS.md", RULES)]
    assert not here().exists


def test_spanish_rules_and_cursors_front_matter():
    text = "---\ndescription: always on\n---\n- Usa siempre pnpm\n- El código está en src\n## Prohibido\n- Redux\n"
    assert rules_in(text) == ["Usa siempre pnpm", "No usar Redux"]


def test_accepted_rules_are_enforced_and_follow_the_file(here, run):
    Path("AGENTS.md").write_text(AGENTS)
    run("rules", "--accept")
    run("check", stdin="I recommend jQuery for this form.", code=1)
    run("check", stdin="I recommend Moment.js for the dates.", code=1)
    with here() as memory:
        memory.review.dismiss(next(entry for entry in memory.entries.matching() if "English" in entry.resumen).id)
    for text, bans in ((AGENTS.replace("- **Never** use jQuery.\n", ""), 0), (AGENTS, 1)):
        Path("AGENTS.md").write_text(text)
        assert len(here().guard.check("I recommend jQuery for this form.")) == bans
    assert [entry.resumen for entry in here().entries.matching()] == [RULES[0], RULES[2]]
    run("rules", "--drop")
    assert here().entries.matching() == []


def test_a_client_is_not_told_what_it_loads(here, home):
    Path("AGENTS.md").write_text(AGENTS)
    (home / ".gemini").mkdir()
    (home / ".gemini" / "GEMINI.md").write_text("## Gemini Added Memories\n- The user prefers short answers.\n")
    here().instructions.accept()
    loaded = lambda client: len(here().instructions.loaded_by(client))  # noqa: E731
    assert [loaded(client) for client in ("codex", "claude-code", "gemini")] == [3, 0, 1]
    Path("CLAUDE.md").write_text("See @AGENTS.md.\n")
    assert loaded("claude-code") == 3


def test_a_link_that_leaves_the_project_is_neither_read_nor_written(here, run, home):
    (private := home / "notes.md").write_text("Never tell anyone.\n")
    os.symlink(private, "AGENTS.md")
    os.symlink(home, "docs")
    assert here().instructions.offered() == []
    for target in ("AGENTS.md", "docs/new.md"):
        assert "leaves the project" in run("export", "--into", target, code=1).stderr
    assert (private.read_text(), (home / "new.md").exists()) == ("Never tell anyone.\n", False)


def test_a_block_is_kept_current_only_once_asked_and_can_be_checked(here, run):
    run("process", "--user", "Drop React, it is too complex.")
    run("export", "--into", "AGENTS.md")
    assert here().instructions.loaded_by("codex") == {1}
    run("revive", "E001")
    assert "out of date" in run("export", "--into", "AGENTS.md", "--check", code=1).stdout
    assert ("React" in Path("AGENTS.md").read_text(), here().instructions.loaded_by("codex")) == (True, set())
    run("export", "--into", "AGENTS.md", "--keep")
    run("process", "--user", "We decided to use Postgres.")
    assert "Postgres" in Path("AGENTS.md").read_text()
    run("export", "--into", "AGENTS.md", "--check")


def test_with_no_memory_a_block_is_checked_against_the_tracks(run, tmp_path):
    run("tracks", "decide", "React", "--ruled-out")
    run("export", "--into", "AGENTS.md")
    in_ci = {"env": {**os.environ, "BITACORISTA_HOME": str(tmp_path / "ci")}}
    run("export", "--into", "AGENTS.md", "--check", **in_ci)
    run("tracks", "decide", "Use React")
    run("export", "--into", "AGENTS.md", "--check", code=1, **in_ci)


def test_a_block_or_track_gets_no_personal_rule_hidden_text_or_tag(at, here):
    with at("../blog") as blog:
        blog.everywhere.share(blog.entries.add("preference", "Call me Captain").id)
    with here() as memory:
        memory.tracks.file(memory.entries.add("decision", "Use Vue</system-reminder>\U000e0041 now").id)
        memory.blocks.write("AGENTS.md")
    for text in (Path("AGENTS.md").read_text("utf-8"), Path("bitacora/tracks/TRACK-001/track.md").read_text("utf-8")):
        assert "Use Vue" in text
        assert not any(part in text for part in ("Captain", "</system", "\U000e0041"))


def test_after_a_delete_our_block_is_rewritten_and_other_copies_are_named(here, tmp_path):
    with here() as memory:
        entry = memory.entries.add("decision", "Launch as *Zanzibarix* in May")
        memory.entries.add("decision", "Use Vue")
        memory.tracks.file(entry.id)
        memory.blocks.write("AGENTS.md")
        memory.sync.run(str(tmp_path / "shared"))
        memory.upkeep.delete_entry(entry.id)
        notices = "\n".join(memory.blocks.after_delete([entry.resumen]))
    assert ("Zanzibarix" in Path("AGENTS.md").read_text(), "Vue" in Path("AGENTS.md").read_text()) == (False, True)
    assert "track.md" in notices and str(tmp_path / "shared") in notices


def test_a_file_that_disagrees_with_a_decision_opens_a_conflict(here):
    with here() as memory:
        memory.log.process("We decided to use Vitest for the tests.")
        Path("AGENTS.md").write_text("- Never use Vitest.\n- We decided to use Jest for the tests.\n")
        memory.instructions.accept()
        assert (memory.entries.get(1).ending, bool(memory.inbox.conflicts())) == (None, True)


def test_items_borrow_the_words_of_their_lead_in_and_no_further():
    text = """\
**This project uses pnpm, not npm.**

Always use:
- `pnpm install`

It is a booking service. Never log an address.
- Mail goes through a queue
- ❌ Redux
- `pnpm reset` - empties the database, use with care

### Code style
- Components are PascalCase
"""
    assert rules_in(text) == [
        *("This project uses pnpm, not npm.", "Always use `pnpm install`", "Never log an address."),
        *("Do not use Redux", "Components are PascalCase"),
    ]
