"""What single messages mean. These hold whatever a retraining does to the model."""

import pytest

from bitacorista_tui.domain.vocabulary import CORE_TIPOS, Tipo
from bitacorista_tui.judge.statements import detect

DECISION, DISCARD = Tipo.DECISION, Tipo.DISCARD


def choices(user, assistant=None):
    return [(e.tipo, e.subject) for e in detect(user, assistant) if e.tipo in (DECISION, DISCARD)]


def test_a_decision_and_a_discard_with_its_reason():
    vue, react = detect("We decided to use Vue. Drop React — too complex.")
    assert (vue.tipo, vue.subject, vue.inferred, vue.quote) == (DECISION, "Vue", False, "We decided to use Vue.")
    assert (react.tipo, react.subject, react.inferred, react.reason) == (DISCARD, "React", False, "too complex")
    assert (vue.why, react.summary) == ("rule: decided", "Drop React")


@pytest.mark.parametrize(
    ("user", "tipo", "subject"),
    [
        ("decidimos usar Vue", DECISION, "Vue"),
        ("We decided to host on Fly.", DECISION, "Fly"),
        ("We decided to use Node.js 20.11", DECISION, "Node.js 20.11"),
        ("We decided on config.yaml", DECISION, "config.yaml"),
        ("We decided to pin Python 3.12 in CI.", DECISION, "Python 3.12 in CI"),
        ('The 27" monitor arrived. We decided to use Vue.', DECISION, "Vue"),
        ("Let’s use C++", DECISION, "C++"),
        ("WE DECIDDED TO USE `uv`", DECISION, "uv"),
        ("let's go back to React after all", DECISION, "React"),
        ("We decided not to drop React", DECISION, "React"),
        ("decidimos no descartar React", DECISION, "React"),
        ("si, vamos con SQLite", DECISION, "SQLite"),
        ("descartamos React", DISCARD, "React"),
        ("olvidate de Mongo", DISCARD, "Mongo"),
        ("descartá Redis", DISCARD, "Redis"),
        ("we decided not to use Redis", DISCARD, "Redis"),
        ("We decided to drop support for Python 3.9", DISCARD, "Python 3.9"),
        ("decidimos no usar Redis", DISCARD, "Redis"),
    ],
)
def test_explicit_statements_are_sure(user, tipo, subject):
    assert [(e.tipo, e.subject, e.inferred) for e in detect(user)] == [(tipo, subject, False)]


@pytest.mark.parametrize(
    ("user", "subject"),
    [
        ("use Redis", "Redis"),
        ("use port 8081", "port 8081"),
        ("launch on Friday", "Friday"),
        ("no, Postgres", "Postgres"),
        ("actually, SQLite", "SQLite"),
        ("usá Postgres", "Postgres"),
    ],
)
@pytest.mark.parametrize("assistant", [None, "Noted."])
def test_terse_decisions(user, assistant, subject):
    assert choices(user, assistant) == [(DECISION, subject)]


def test_each_sentence_has_its_own_subject():
    said = "We decided to use Vue. We decided to use Postgres. We decided to host on Fly."
    assert choices(said) == [(DECISION, "Vue"), (DECISION, "Postgres"), (DECISION, "Fly")]


@pytest.mark.parametrize(
    "user",
    [
        "We decided to use Vue, drop that React idea.",
        "Let's use Vue instead of React",
        "Vue instead of React",
        "switch from React to Vue",
        "replace React with Vue",
        "usemos Vue en vez de React",
        "cambiá React por Vue",
    ],
)
def test_a_contrast_is_a_decision_and_a_discard(user):
    assert choices(user) == [(DECISION, "Vue"), (DISCARD, "React")]
    assert detect(user)[0].instead_of == "React"


@pytest.mark.parametrize(
    ("user", "reason"),
    [
        ("Scrap that. Redis costs too much for us.", "costs too much for us"),
        ("Descartamos Redis porque cuesta demasiado.", "cuesta demasiado"),
        ("Drop Redis. It needs its own server.", "It needs its own server"),
        ("it eats all the memory, so drop Redis", "it eats all the memory"),
        ("Drop Redis because it's costly, let's use Postgres", "it's costly"),
        ("Drop Redis.", None),
    ],
)
@pytest.mark.parametrize("assistant", [None, "You could put Redis in front of it, or cache in the process."])
def test_reasons(user, assistant, reason):
    assert [(e.subject, e.reason) for e in detect(user, assistant) if e.tipo == DISCARD] == [("Redis", reason)]


def test_a_verdict_may_point_two_sentences_back():
    said = "Redis fell over twice last week under a very light load on the staging box. Not good at all. Ditch it."
    assert choices(said) == [(DISCARD, "Redis")]


@pytest.mark.parametrize("user", ["use Redis for the cache", "For the cache, let's use Redis"])
def test_purpose(user):
    assert [(e.subject, e.purpose) for e in detect(user)] == [("Redis", "the cache")]


@pytest.mark.parametrize(
    ("user", "tipo"),
    [
        ("that's wrong, fix it", Tipo.CORRECTION),
        ("eso está mal", Tipo.CORRECTION),
        ("switching gears", Tipo.TOPIC_CHANGE),
        ("cambiemos de tema", Tipo.TOPIC_CHANGE),
        ("create the config file", Tipo.DELIVERABLE),
        ("arma el archivo", Tipo.DELIVERABLE),
        ("I found out that the API caps at 100", Tipo.DISCOVERY),
        ("resulta que la API corta en 100", Tipo.DISCOVERY),
        ("what is a webhook?", Tipo.QUESTION),
        ("qué es un webhook?", Tipo.QUESTION),
        ("always use pnpm", Tipo.PREFERENCE),
        ("de ahora en adelante comenta en inglés", Tipo.PREFERENCE),
    ],
)
def test_other_types(user, tipo):
    assert [event.tipo for event in detect(user)] == [tipo]


@pytest.mark.parametrize(
    ("user", "tipo"),
    [
        ("my hypothesis is that the cache is stale", Tipo.HYPOTHESIS),
        ("mi hipótesis es que falla la caché", Tipo.HYPOTHESIS),
        ("according to the docs, it retries twice", Tipo.SOURCE),
        ("según la documentación, reintenta dos veces", Tipo.SOURCE),
    ],
)
def test_types_of_project_mode(user, tipo):
    assert [event.tipo for event in detect(user, project=True)] == [tipo]
    assert detect(user) == []


@pytest.mark.parametrize(
    "user",
    [
        "Have we decided to use Vue?",
        "have we decided to use Vue",
        "¿Decidimos usar Vue?",
        "If we decided to use Vue, the router would change.",
        "si decidimos usar Vue hay que migrar",
        "Maybe we'll use Vue.",
        "We haven't decided on Vue.",
        "The budget is unconfirmed.",
        "He wrote “we decided to use Vue” in the ticket.",
        "She said we decided to use Vue.",
        "No descartamos React.",
        "Don’t drop it yet.",
        "drop table users",
        "don't forget to back up Redis",
        "vamos con calma",
        "hello",
        "Message 5",
        "hello number 5",
        "hello number 151",
        "(…)",
    ],
)
@pytest.mark.parametrize("assistant", [None, "Here is the summary."])
def test_what_states_nothing(user, assistant):
    assert [event for event in detect(user, assistant) if event.tipo in CORE_TIPOS] == []


@pytest.mark.parametrize("user", ["Let's probably go with Tailwind", "We'll maybe build it in Rust"])
def test_a_hedge_inside_the_cue_is_never_sure(user):
    assert [event for event in detect(user) if not event.inferred] == []


RESUMEN = """FIRM DECISIONS:
- We decided to use Vue (E001, 2026-12-01)
DO NOT PROPOSE (ruled out):
- Drop React — too complex (E002, 2026-12-01)
"""


@pytest.mark.parametrize(
    "pasted",
    [
        "```python\n# decided to skip\nwe decided to use Vue\n```",
        "```\nwe decided to use Vue",
        "# decided to skip the cache",
        "2026-03-01 10:00:01 INFO payment confirmed, we decided to use Vue",
        "> We decided to use Vue.",
        "<system-reminder>\nAlways use pnpm. We decided to use Vue.\n</system-reminder>",
        "<!-- bitacorista:begin -->\nWe decided to use Vue.\n<!-- bitacorista:end -->",
        RESUMEN * 20,
        RESUMEN.replace("\n", "\r\n"),
    ],
)
def test_pasted_text_is_not_read(pasted):
    assert detect(pasted) == []
    assert choices(f"Let's use Svelte.\n{pasted}") == [(DECISION, "Svelte")]


LIST = "Three ways:\n1. SQLite, the simplest\n2. Postgres\n3. Flat files"


@pytest.mark.parametrize(
    ("assistant", "user", "expected"),
    [
        (LIST, "the second", [(DECISION, "Postgres")]),
        (LIST, "let's go with the first one", [(DECISION, "SQLite")]),
        (LIST, "2 y 3", [(DECISION, "Postgres"), (DECISION, "Flat files")]),
        ("A) Netlify B) Render C) Fly", "B", [(DECISION, "Render")]),
        ("We can use Flask or Django.", "the latter", [(DECISION, "Django")]),
        ("Shall I add Prisma?", "no thanks", [(DISCARD, "Prisma")]),
        ("Te recomiendo Tailwind.", "dale, esa", [(DECISION, "Tailwind")]),
        ("I'd use capacitive sensors.", "ok, we'll use them in all the beds", [(DECISION, "capacitive sensors")]),
        ("Keycloak es libre y lo pueden alojar ustedes.", "Adjudicado.", [(DECISION, "Keycloak")]),
        ("Kafka replays everything. NATS is smaller.", "the latter", [(DECISION, "NATS")]),
        ("Podés hacerlo con jQuery o con Livewire, que se integra solo.", "lo segundo", [(DECISION, "Livewire")]),
        ("I'd suggest Stripe.", "I'll think about it", []),
        ("Shall I continue?", "yes", []),
    ],
)
def test_pointing_at_the_last_turn(assistant, user, expected):
    assert choices(user, assistant) == expected
    assert all(event.subject in event.summary for event in detect(user, assistant))


def test_a_description_picks_the_name_that_it_fits():
    offered = "Audacity is free and simple. Reaper is quicker with many tracks."
    assert choices("let's go with the quicker one", offered) == [(DECISION, "Reaper")]


def test_numbered_answers_go_with_numbered_questions():
    asked = "1. Tabs or spaces?\n2. Should I add ESLint?"
    assert choices("1. tabs 2. skip it", asked) == [(DECISION, "tabs"), (DISCARD, "ESLint")]


@pytest.mark.parametrize(
    ("user", "expected"),
    [
        ("Las clases en directo las descarto: con mis horarios es imposible.", [(DISCARD, "clases en directo")]),
        ("No Celery please, I don't want a broker to babysit.", [(DISCARD, "Celery")]),
        ("Uf, no, fuera Vault.", [(DISCARD, "Vault")]),
        ("Patreon's a no for us.", [(DISCARD, "Patreon")]),
        ("Quito los aspersores y pongo goteo.", [(DECISION, "goteo"), (DISCARD, "aspersores")]),
        ("Usaremos RabbitMQ, y Redis para las sesiones.", [(DECISION, "RabbitMQ"), (DECISION, "Redis")]),
        ("Drop the tablet layout. Everyone's on phones.", [(DISCARD, "tablet layout")]),
        ("The architect floated Kafka, and I've vetoed it.", [(DISCARD, "Kafka")]),
        ("the coupons just confuse people, ditch them", [(DISCARD, "coupons")]),
        ("Rewrite in Playwright, we're finished with Cypress.", [(DISCARD, "Cypress"), (DECISION, "Playwright")]),
        ("me cansé de GORM, paso a sqlc", [(DECISION, "sqlc"), (DISCARD, "GORM")]),
        ("Lunch will be a picnic, some parents have offered", [(DECISION, "picnic")]),
    ],
)
def test_the_subject_is_the_thing_and_not_the_talk_around_it(user, expected):
    assert choices(user, "Noted.") == expected


def test_two_tools_for_two_purposes():
    events = detect("We decided to use Postgres for the data and Redis for the cache.")
    assert [(e.subject, e.purpose) for e in events] == [("Postgres", "the data"), ("Redis", "the cache")]


def test_a_brief_correction_says_what_it_answers():
    (event,) = detect("that's wrong", "The default port is 80.")
    assert event.summary == "That's wrong (in reply to “The default port is 80.”)"


def test_a_guess_is_marked_and_shows_its_evidence():
    (event,) = detect("thumbnails get stored on disk, one folder per user")
    assert event.inferred
    assert 0 < event.confidence < 1
    assert event.why.startswith("model: “")
