from pathlib import Path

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
