"""Sameness and supersession, given the events."""

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from bitacorista_tui.domain.records import Event, Turn
from bitacorista_tui.domain.vocabulary import Link, Origin, Tipo
from bitacorista_tui.language.aliases.keys import subject_key
from bitacorista_tui.memory.facade import Memory
from tests.truth.conftest import Talk, decision

DAY = 86_400


def statement(tipo, words, guess=False):
    return Event(tipo, words, words, inferred=guess)


@pytest.mark.parametrize(
    "a, b",
    [
        ("Postgres", "postgresql"),
        ("the Postgres database", "PG"),
        ("Node.js", "nodejs"),
        ("mobile app", "la app móvil"),
        ("port 8080", "el puerto 8080"),
        ("gift cards", "gift card"),
        ("$5,000", "5000 dollars"),
        ("Stripe payments", "stripe"),
        ("30s", "thirty seconds"),
        ("that React idea", "React"),
    ],
)
def test_same_subject(a, b):
    assert subject_key(a) == subject_key(b)


@pytest.mark.parametrize(
    "a, b",
    [
        ("port 8080", "port 8081"),
        ("React", "React Native"),
        ("C++", "C#"),
        ("Python 3.12", "Python 3.11"),
        ("tabs over spaces", "spaces over tabs"),
        ("mobile app", "mobile site"),
        ("缓存", "数据库"),
        ("🙂", "🙃"),
    ],
)
def test_different_subjects(a, b):
    assert subject_key(a) != subject_key(b)


@pytest.mark.parametrize(
    "first, second",
    [
        (decision("Vue"), decision("Svelte")),
        (decision("Python 3.11"), decision("Python 3.12")),
        (decision("Redis", purpose="the cache"), decision("Zorp", purpose="caching")),
        (decision("butcher block", purpose="the worktop"), decision("quartz", purpose="the worktop")),
        (decision("Postgres", purpose="the data"), decision("SQLite", "Actually, use SQLite")),
        (decision("$25", "Tickets will be $25"), decision("$35", "Raise tickets to $35")),
        (decision("port 9400", "Listen on port 9400"), decision("port 9440", "Use port 9440 then")),
        (decision("30 s", "Set the timeout to 30 s"), decision("60", "Make it 60")),
        (decision("turn-based", "Combat is turn-based"), decision("real-time", "Make combat real-time instead")),
        (decision("Quillboard"), decision("Zorp", "No, Zorp")),
        (decision("host on Fly", "We host on Fly"), decision("host on Render", "We host on Render")),
        (decision("Falcon", "Call the project Falcon"), decision("Heron", "Call the project Heron")),
        (decision("10am", "Meet at 10am"), decision("3pm", "Meet at 3pm")),
        (decision("tabs"), decision("spaces")),
        (decision("Netlify", "Host it on Netlify"), decision("Zorp", "Move hosting to Zorp")),
    ],
    ids=lambda event: event.summary,
)
def test_the_second_replaces_the_first(talk, first, second):
    talk.note(first)
    new, old = talk.note(second)
    assert (old.estado, old.successor) == ("OBSOLETO", new.number)
    assert (talk.held(), talk.ruled_out()) == ([second.subject], [first.subject])


@pytest.mark.parametrize(
    "first, second",
    [
        (decision("Postgres"), decision("SQLite", purpose="the tests")),
        (decision("Postgres"), decision("MongoDB", "Also use MongoDB")),
        (decision("Python", purpose="the backend"), decision("TypeScript", purpose="the frontend")),
        (decision("Django", purpose="the backend"), decision("Postgres", purpose="the backend")),
        (decision("Python"), decision("Rust")),
        (decision("Postgres"), decision("Postgres 16")),
        (decision("Redis", purpose="the cache"), decision("Redis", purpose="the queue")),
        (decision("30 s", "The read timeout is 30 s"), decision("30 s", "The write timeout is 30 s")),
        (decision("port 8080", purpose="the API"), decision("port 5432", purpose="Postgres")),
        (decision("Monday", "Launch on Monday"), decision("Friday", "Meet on Friday")),
        (decision("Quillboard"), decision("Zorp")),
        (decision("Quillboard"), decision("Zorp", "Now let's use Zorp")),
        (decision("Vue"), decision("Stripe", "Actually, let's use Stripe")),
    ],
    ids=lambda event: event.summary,
)
def test_both_hold(talk, first, second):
    talk.note(first)
    talk.note(second)
    assert talk.held() == [first.subject, second.subject]
    assert talk.conflicts() == []


@pytest.mark.parametrize(
    "subject, words, values",
    [
        ("timeout", "Set the timeout to {} s", (30, 60)),
        ("color principal", "El color principal es {}", ("azul", "verde")),
    ],
)
def test_a_new_value_under_the_same_subject_is_not_a_repeat(talk, subject, words, values):
    _, new = (talk.decide(subject, words.format(value)) for value in values)
    assert [entry.resumen for entry in talk.memory.entries.matching(estado="firm")] == [new.resumen]
    assert talk.ruled_out() == []


def test_a_tool_that_loses_one_job_and_keeps_another_is_not_ruled_out(talk):
    talk.decide("Redis", purpose="the cache")
    talk.decide("Redis", purpose="the queue")
    talk.decide("Memcached", purpose="the cache")
    assert (talk.held(), talk.ruled_out()) == (["Redis", "Memcached"], [])


def test_an_unclear_rival_is_put_up_for_review_and_confirming_it_settles_nothing(talk):
    talk.decide("Postgres", purpose="billing")
    new = talk.decide("MySQL")
    talk.memory.review.confirm(new.id)
    assert (talk.held(), talk.conflicts()) == (["Postgres", "MySQL"], [("MySQL", "Postgres")])


@pytest.mark.parametrize("how", ["confirmed", "repeated"])
def test_a_guess_only_disputes_a_firm_entry_until_it_is_firm_too(talk, how):
    talk.decide("Vue")
    guess = talk.decide("Svelte", guess=True)
    assert (talk.held(), talk.conflicts()) == (["Vue", "Svelte"], [("Svelte", "Vue")])
    talk.memory.review.confirm(guess.id) if how == "confirmed" else talk.decide("Svelte")
    assert (talk.held(), talk.conflicts()) == (["Svelte"], [])


def test_keeping_both_is_remembered(talk):
    old, new = talk.decide("Vue"), talk.decide("Svelte", guess=True)
    talk.memory.review.keep_both(new.id, old.id)
    talk.decide("Svelte")
    assert (talk.held(), talk.conflicts()) == (["Vue", "Svelte"], [])


def test_dismissing_a_comeback_restores_what_was_before(talk):
    talk.decide("Vue")
    talk.decide("Svelte")
    talk.memory.review.dismiss(talk.decide("Vue").id)
    assert (talk.held(), talk.ruled_out()) == (["Svelte"], ["Vue"])


def test_preferences_follow_too(talk):
    for words in (
        "Always use npm",
        "Always use pnpm",
        "Never use yarn",
        "Always squash commits",
        "Never squash commits",
    ):
        talk.note(statement(Tipo.PREFERENCE, words))
    standing = [entry.resumen for entry in talk.memory.entries.matching(estado="firm")]
    assert standing == ["Always use pnpm", "Never use yarn", "Never squash commits"]


def test_a_decision_is_joined_to_what_it_beat(talk):
    drop = [Event(Tipo.DISCARD, f"Drop {name}", f"Drop {name}", name, inferred=False) for name in ("React", "Redis")]
    vue, react, _ = talk.note(decision("Vue"), *drop)
    assert [edge[:3] for edge in talk.memory.store.edges.all()] == [(vue.number, react.number, Link.INSTEAD_OF)]


def test_an_old_export_never_retires_todays_decision(talk):
    talk.decide("Postgres", at=100 * DAY)
    talk.decide("MySQL", at=1 * DAY)
    talk.drop("Postgres", at=2 * DAY)
    assert (talk.held(), talk.ruled_out()) == (["Postgres"], ["MySQL"])


@hypothesis_settings(max_examples=30)
@given(st.lists(st.sampled_from(["Vue", "Svelte", "Angular"]), min_size=1, max_size=6), st.randoms())
def test_the_latest_choice_holds_in_any_order_of_import(tmp_path_factory, choices, random):
    dated = list(enumerate(choices, 1))
    random.shuffle(dated)
    with Memory(tmp_path_factory.mktemp("order") / "memory.db") as memory:
        talk = Talk(memory)
        for day, name in dated:
            talk.decide(name, at=day * DAY)
        assert talk.held() == choices[-1:]
        assert talk.ruled_out() == sorted(set(choices) - {choices[-1]})


@pytest.mark.parametrize("origin, held", [(Origin.AGENT, ["Vue", "Svelte"]), (Origin.TRACK, ["Svelte"])])
def test_only_the_person_retires_a_firm_entry(talk, origin, held):
    talk.decide("Vue")
    talk.memory.notes.state(decision("Svelte", "Use Svelte instead of Vue", instead_of="Vue"), origin)
    assert talk.held() == held


def test_a_stored_fact_takes_its_new_value(memory):
    facts = ["The rate limit is 100 requests", "The rate limit is 100 requests", "The rate limit is 500 requests"]
    assert [memory.notes.state(statement(Tipo.PREMISE, fact), Origin.PERSON) for fact in facts] == [[1], [1], [2, 1]]


@pytest.mark.parametrize("already", [False, True])
def test_a_rewound_turn_is_a_guess_that_retires_nothing(talk, already):
    talk.say("We decided to use Vue")
    turn = Turn("We decided to use Svelte", "Fine.", key="k")
    talk.memory.log.record([turn._replace(rewound=True)] if already else [turn, turn._replace(rewound=True)])
    assert [entry.estado for entry in talk.memory.entries.matching()] == ["FIRME", "INFERIDO"]
    assert talk.conflicts() == []


def test_a_guess_that_keeps_being_mentioned_does_not_go_stale(talk):
    kept, echoed, lost = (talk.decide(name, guess=True) for name in ("Redis", "Quillboard", "Stripe"))
    (taste,) = talk.note(statement(Tipo.PREFERENCE, "I like descriptive variable names", guess=True))
    for _ in range(6):
        talk.reply("Quillboard shows it.", to="Is redis up? Is that variable descriptive enough?")
    is_stale = talk.memory.inbox.staleness()
    entries = talk.memory.entries.many(entry.number for entry in (kept, echoed, taste, lost))
    assert [is_stale(entry) for entry in entries] == [False, False, False, True]


@pytest.mark.parametrize(
    "guess, finding, kind",
    [
        ("I suspect the cache is stale", "Turns out the cache was stale for an hour", Link.SUPPORTS),
        ("I suspect the cache is stale", "Turns out the cache is not stale", Link.CONTRADICTS),
        ("I suspect the cache is stale", "It was DNS, which refutes my theory", Link.CONTRADICTS),
        ("My hypothesis is that sleep improves recall", "According to Lee, sleep reduces recall", Link.CONTRADICTS),
        ("Sospecho que el índice está roto", "Descubrí que el índice está roto", Link.SUPPORTS),
        ("I suspect the cache is stale", "Turns out the API caps at 100", None),
    ],
)
def test_evidence_is_proposed_in_project_mode(talk, guess, finding, kind):
    talk.memory.store.set_meta("modo", "proyecto")
    talk.note(statement(Tipo.HYPOTHESIS, guess))
    talk.note(statement(Tipo.DISCOVERY, finding))
    assert [(edge.kind, edge.proposed) for edge in talk.memory.store.edges.all()] == ([(kind, True)] if kind else [])


def test_a_deleted_entry_leaves_no_handle(talk):
    talk.memory.upkeep.delete_entry(talk.drop("Quillboard").id)
    assert talk.memory.store.rows("SELECT handle FROM handles") == []


def test_the_users_catalogue_applies_to_entries_made_before_it(run, tmp_path, monkeypatch):
    monkeypatch.setenv("BITACORISTA_HOME", str(tmp_path))
    run("process", "--user", "We decided to use Quill Board")
    (tmp_path / "catalogue.txt").write_bytes(
        b"\xef\xbb\xbfMy tools\r\n[Wiki]\r\nQuill Board, QB: qbclient\r\nZorp\r\n[Database]\r\nAcmebase # ours\r\n"
    )
    run("process", "--user", "We decided to use Zorp")
    run("process", "--user", "We decided to use Postgres. We decided to use Vue")
    run("process", "--user", "We decided to use Acmebase")
    assert "Postgres" in run("descartes").stdout
    assert "Quill Board" in run("check", stdin="pip install qbclient", code=1).stdout
