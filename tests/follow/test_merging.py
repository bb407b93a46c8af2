import itertools
import json
import random
from contextlib import suppress
from pathlib import Path

import pytest

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import Turn
from bitacorista_tui.domain.vocabulary import Link
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.store import dump, schema

HISTORY = [
    "We decided to use Vue. We decided to use Postgres.",
    "Drop React — too complex.",
    "We decided to host on Fly.",
    "We decided to use Redis for the cache.",
    "Drop Angular, it is too heavy.",
]
LATER = ["Switch from Vue to Svelte.", "Switch from Vue to Solid.", "We decided to use Vue.", "Drop Redis, too costly."]
LOCAL_TABLES = {"bookmarks", "tally", "handles", "tracks", "track_lines", "vectors", "unembedded"}
LOCAL_TABLES |= {"mirrored", "overturned", "cut_conversations"}


@pytest.fixture
def machine(tmp_path):
    """Each has read the same history by itself. Their clocks disagree."""
    opened = []

    def machine(name, history=HISTORY):
        clock = itertools.count(1_800_000_000 - 5000 * len(opened))
        opened.append(memory := Memory(tmp_path / f"{name}.db", clock=lambda: float(next(clock))))
        memory.log.record(Turn(text, "Noted.", f"k{n}", "chat", 1.7e9 + n) for n, text in enumerate(history))
        return memory

    yield machine
    for memory in opened:
        memory.close()


def snapshot(memory):
    return json.loads("".join(memory.archive.export()))


def take(memory, tables):
    return memory.archive.convert(lambda table: tables[table])


def swap(*memories):
    """Each exports before any ingests."""
    exports = [snapshot(memory) for memory in memories]
    for (taker, _), (_, tables) in itertools.permutations(zip(memories, exports, strict=True), 2):
        take(taker, tables)


def state(memory):
    """All that a person can see, without the numbers, which are each memory's own."""
    said = {exchange.n: (exchange.timestamp, exchange.user, exchange.assistant) for exchange in memory.log.every()}
    entries = {
        entry.number: repr((*entry[1:6], entry.reason, entry.ending, entry.importance, bool(entry.pinned), entry.tags))
        + repr(sorted(said[citation.exchange] for citation in memory.entries.citations(entry.number)))
        for entry in memory.entries.matching(hidden=True)
    }
    edges = [(entries[edge.source], edge.kind, entries[edge.target]) for edge in memory.graph.edges_of()]
    return sorted(said.values()), sorted(entries.values()), sorted(edges)


def about(memory, subject):
    return next(entry for entry in memory.entries.matching(hidden=True) if entry.subject == subject)


def conflicts(memory):
    return [sorted([pair.first.resumen, pair.second.resumen]) for pair in memory.inbox.conflicts()]


def pin(memory, number, pinned):
    with memory.action("pin"):
        memory.store.entries.update(number, pinned=pinned)


def test_every_kind_of_change_arrives_in_both_directions_and_twice(machine, run):
    a, b = machine("a"), machine("b")
    a.review.dismiss(about(a, "Fly").id)
    a.entries.edit(about(a, "Postgres").id, resumen="Use Postgres 16")
    a.review.merge([about(a, "React").id, about(a, "Angular").id])
    a.log.process("Switch from Vue to Svelte.")
    a.upkeep.delete_entry(about(a, "Redis").id)
    pin(b, about(b, "Postgres").number, True)
    b.entries.tag(about(b, "Vue").id, ["ui"])
    for giver, taker in [(a, b), (b, a)] * 2:
        run("--db", giver.path, "export", "-o", "memory.json", "--force")
        run("--db", taker.path, "ingest", "memory.json")
    assert state(a) == state(b)
    postgres, vue = about(b, "Postgres"), about(b, "Vue")
    assert (postgres.resumen, postgres.pinned, vue.ending, vue.tags) == ("Use Postgres 16", True, "replaced", ("ui",))
    assert (about(b, "Fly").ending, about(b, "React").ending, conflicts(b)) == ("dismissed", "merged", [])
    assert "Redis" not in {entry.subject for entry in b.entries.matching(hidden=True)}
    assert b.log.count() == len(HISTORY) + 1


def test_a_later_change_wins_though_its_clock_is_behind_and_an_old_export_undoes_nothing(machine):
    a, b = machine("a"), machine("b")
    a.review.dismiss(about(a, "Fly").id)
    take(b, old := snapshot(a))
    b.review.revive(about(b, "Fly").id)
    swap(a, b)
    take(a, old)
    assert about(a, "Fly").estado == about(b, "Fly").estado == "FIRME"
    b.review.undo()
    swap(a, b)
    assert about(a, "Fly").ending == "dismissed"


@pytest.mark.parametrize(
    ("here", "there"),
    [
        (
            lambda m: m.entries.edit(4, resumen="Host on Fly, in Madrid"),
            lambda m: m.entries.edit(4, resumen="Fly, Paris"),
        ),
        (lambda m: m.log.process("Switch from Vue to Svelte."), lambda m: m.log.process("Switch from Vue to Solid.")),
        (
            lambda m: m.log.process("We decided to use port 8080."),
            lambda m: m.log.process("We decided to use port 8081."),
        ),
        (lambda m: m.review.prefer(1, 2), lambda m: m.review.prefer(2, 1)),
        (lambda m: (m.review.dismiss(4), m.review.revive(4)), lambda m: m.review.reject(4, "no region near us")),
    ],
    ids=["wording", "successor", "rival", "opposite choices", "kept and rejected"],
)
def test_a_disagreement_is_one_conflict_and_settling_it_travels(machine, here, there):
    a, b = machine("a"), machine("b")
    here(a)
    there(b)
    swap(a, b)
    assert state(a) == state(b)
    (pair,) = a.inbox.conflicts()
    a.review.prefer(pair.first.id, pair.second.id)
    swap(a, b)
    assert (state(a), conflicts(b)) == (state(b), [])


def test_kept_here_and_dismissed_there_goes_back_to_review(machine):
    a, b = machine("a"), machine("b")
    a.review.reject(4, "no region near us")
    b.review.dismiss(4)
    swap(a, b)
    assert [entry.subject for entry in a.entries.matching(estado="INFERIDO")] == ["Fly"]
    assert state(a) == state(b)


def test_a_deleted_exchange_leaves_the_other_file_too(machine):
    history = [*HISTORY, "We decided to use Zanzibarix, because of Quokka.", "We decided to use Zanzibarix."]
    a, b = machine("a", history), machine("b", history)
    old = snapshot(b)
    a.upkeep.delete_exchange(len(HISTORY) + 1)
    swap(a, b)
    take(a, old)
    assert state(a) == state(b)
    assert about(b, "Zanzibarix").estado == "FIRME"
    assert not any(b"quokka" in path.read_bytes().lower() for path in Path(a.path).parent.glob("?.db*"))


def test_a_backup_is_restored_with_its_ids(machine, run, ask):
    (a := machine("a")).review.dismiss(2)
    a.upkeep.delete_entry(1)
    run("--db", "new.db", "ingest", a.upkeep.backup())
    with Memory("new.db") as new:
        assert new.entries.matching(hidden=True) == a.entries.matching(hidden=True)


def test_every_table_is_either_carried_or_known_to_be_local(memory):
    tables = {name for name in schema.tables(memory.store) if "_terms" not in name}
    assert tables - LOCAL_TABLES == set(dump.TABLES)


def test_columns_and_tables_that_merging_knows_nothing_of_are_carried(machine):
    a, b = machine("a"), machine("b")
    with a.action("distil"):
        a.store.entries.update(1, aliases="VueJS", tasks="building pages", paths="web/*", question="Which one?")
        dump.insert(a.store, "changed_files", {"exchange": 1, "path": "web/app.vue"})
        dump.insert(a.store, "distilled", {"exchange": 1, "usable": 1})
    swap(a, b)
    assert b.entries.get(1) == a.entries.get(1)
    assert [snapshot(b)[table] for table in dump.LASTING] == [snapshot(a)[table] for table in dump.LASTING]


def meddle(memory, dice):
    entries = memory.entries.matching(hidden=True)
    one, two = (dice.choice(entries).number if entries else 1 for _ in range(2))
    turn = dice.randrange(len(LATER))
    steps = [
        lambda: memory.review.confirm(one),
        lambda: memory.review.dismiss(one),
        lambda: memory.review.reject(one, dice.choice(["slow", "costly"])),
        lambda: memory.review.revive(one),
        lambda: memory.review.merge([one, two]),
        lambda: one != two and memory.review.prefer(one, two),
        lambda: memory.review.undo(),
        lambda: memory.entries.edit(one, resumen=f"Wording {dice.randrange(4)}"),
        lambda: memory.entries.edit(one, importance=dice.randint(1, 5)),
        lambda: memory.entries.tag(one, [dice.choice("xy")]),
        lambda: memory.entries.untag(one, dice.choice("xy")),
        lambda: memory.entries.add("idea", f"Idea {dice.randrange(4)}"),
        lambda: entries and pin(memory, one, dice.random() < 0.7),
        lambda: memory.log.process(LATER[turn]),
        lambda: memory.log.record([Turn(LATER[turn], None, f"later{turn}", "chat", 1.71e9 + turn)]),
        lambda: memory.upkeep.delete_entry(one),
        lambda: memory.upkeep.delete_exchange(dice.randint(1, 8)),
    ]
    with suppress(Refusal):
        dice.choice(steps)()


@pytest.mark.parametrize("seed", range(15))
def test_three_memories_converge_whatever_is_done_and_in_whatever_order_they_meet(machine, seed):
    dice = random.Random(seed)
    memories = [machine("a"), machine("b"), machine("c", HISTORY[: dice.randrange(len(HISTORY))])]
    exports = []
    for _ in range(40):
        giver, taker = dice.sample(memories, 2)
        if dice.random() < 0.25:
            exports.append(snapshot(giver))
            take(taker, dice.choice(exports[-3:]))
        else:
            meddle(taker, dice)
    for _ in range(3):  # a merge can find a conflict, which is news to the others
        for giver, taker in dice.sample(list(itertools.permutations(memories, 2)), 6):
            take(taker, snapshot(giver))
    settled = state(memories[0])
    assert [state(memory) for memory in memories] == [settled] * 3
    for tables in exports:
        take(memories[0], tables)
    assert state(memories[0]) == settled
    assert memories[0].upkeep.problems() == []
    assert not any(edge.source == edge.target for edge in memories[0].graph.edges_of() if edge.kind == Link.CONTRADICTS)
