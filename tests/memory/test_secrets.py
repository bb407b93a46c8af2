from pathlib import Path

from bitacorista_tui.domain.records import Turn
from bitacorista_tui.memory.erasure import Erasure
from bitacorista_tui.store.rewriting import ENTRY_WORDS

SECRET = "zq7Xv2mKp9Lw4Rt8"


def test_a_secret_stored_in_clear_is_found_and_leaves_no_trace(memory, monkeypatch, project):
    with monkeypatch.context() as older_release:
        older_release.setattr("bitacorista_tui.language.redaction.secret_spans", lambda text: [])
        memory.log.process("We decided to use Vue.")
        memory.log.process(f"We decided to use Redis. The password for the cache is {SECRET}", f"I will use {SECRET}.")
        entry = memory.entries.add("discard", f"Never log {SECRET}", subject=SECRET)
        memory.entries.edit(entry.id, resumen=f"Do not print {SECRET}")
        memory.blocks.write(str(project / "AGENTS.md"))
    assert SECRET in (project / "AGENTS.md").read_text()
    memory.episodes.catch_up()
    assert memory.secrets.find() == ([2], [], 1)

    memory.secrets.erase()

    assert memory.secrets.find().total == 0
    assert memory.log.get(2).assistant == "I will use [redacted]."
    assert memory.search.find("cache", kinds=["exchange"], keyword=True)[0].exchange == 2
    assert SECRET not in (project / "AGENTS.md").read_text()
    assert memory.upkeep.problems() == []
    stored = b"".join(path.read_bytes() for path in Path(memory.path).parent.glob("memory.db*"))
    assert SECRET.lower()[:12].encode() not in stored.lower()


def test_a_secret_is_erased_from_every_column_of_an_entry(memory):
    number = memory.entries.add("decision", "Use Vue").number
    with memory.action("edit"):
        memory.store.entries.update(number, **dict.fromkeys(ENTRY_WORDS, f"https://ana:{SECRET}@example.com/a"))

    memory.secrets.erase()

    assert "paths" in ENTRY_WORDS
    assert SECRET not in str(memory.entries.get(number))


def test_deleting_a_session_rewrites_only_the_entries_that_outlive_it(memory, monkeypatch):
    said = ("Zanzibar is here. We decided to use Redis.", "We decided to use Vue.", "We decided to use Vue.")
    memory.log.record([Turn(user, conversation="first") for user in said])
    memory.log.record([Turn("We decided to use Redis.", conversation="second")])
    rewritten, purge = [], Erasure._purge
    monkeypatch.setattr(Erasure, "_purge", lambda *given: rewritten.append(given[1].number) or purge(*given))

    memory.upkeep.delete_session(memory.log.get(1).session)

    (kept,) = memory.entries.matching(hidden=True)
    assert rewritten == [kept.number]
    assert "Redis" in kept.resumen
    assert "Zanzibar" not in str(kept)
