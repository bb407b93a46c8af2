"""What explicit speech means. Wordings that only the model reads are scored in test_model.py."""

import pytest

from bitacorista_tui.domain.vocabulary import CORE_TIPOS, Tipo
from bitacorista_tui.judge.statements import detect, lasting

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
        ("We all agreed on Vue", DECISION, "Vue"),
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
        "did we decide to use vue",
        "I wish we had decided to use Vue.",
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
        "hello number 5",
        "(…)",
    ],
)
@pytest.mark.parametrize("assistant", [None, "Here is the summary."])
def test_what_states_nothing(user, assistant):
    assert [event for event in detect(user, assistant) if event.tipo in CORE_TIPOS] == []


@pytest.mark.parametrize("user", ["Let's probably go with Tailwind", "We'll maybe build it in Rust"])
def test_a_hedge_inside_the_cue_is_never_sure(user):
    assert [event for event in detect(user) if not event.inferred] == []


def test_two_tools_for_two_purposes():
    events = detect("We decided to use Postgres for the data and Redis for the cache.")
    assert [(e.subject, e.purpose) for e in events] == [("Postgres", "the data"), ("Redis", "the cache")]


def test_a_guess_is_marked_and_shows_its_evidence():
    (event,) = detect("thumbnails get stored on disk, one folder per user")
    assert event.inferred
    assert 0 < event.confidence < 1
    assert event.why.startswith("model: “")


@pytest.mark.parametrize(
    ("user", "reason"),
    [
        ("Scrap that. Redis costs too much for us.", "costs too much for us"),
        ("Olvídalo. Redis es demasiado caro.", "es demasiado caro"),
        ("Descartamos Redis porque cuesta demasiado.", "cuesta demasiado"),
        ("Drop Redis because of the price", "the price"),
        ("Drop Redis because it's costly, let's use Postgres", "it's costly"),
        ("Drop Redis.", None),
    ],
)
def test_a_discard_keeps_its_reason(user, reason):
    assert [(e.subject, e.reason, e.inferred) for e in detect(user) if e.tipo == DISCARD] == [("Redis", reason, False)]


@pytest.mark.parametrize(
    "user",
    [
        "let's move on to 2.3 in user story 3",
        "Build me a signup form",
        "Plan the API",
        "Vamos con varias cosas",
        "Vamos con la tarea 4",
        "Let's use parse_row at line 32",
        "let's abandon the current branch and start again",
        "Let's go with your recommendation",
        "ok, let's go with v2.1.0",
        "We don't need to set that up right now per say",
        "Let's go with the next task",
        "Let's use this opportunity to refactor",
        "Go with your gut",
        "I decided to take a break",
        "Drop the last commit",
        "Drop the index on users.email",
        "vamos con los pagos",
        "No, not yet.",
        "Let's use the debugger to see why",
        "Vamos a usar el debugger para ver qué pasa",
        "that's wrong, fix it",
        "create the config file",
        "A partir de ahora sigue estas reglas:",
    ],
)
def test_the_orders_of_a_days_work_confirm_and_ban_nothing(user):
    events = detect(user, "Done. The tests pass.")
    assert [event for event in events if not event.inferred or (event.tipo == DISCARD and event.subject)] == []


@pytest.mark.parametrize(
    "user",
    [
        "Don't expose RabbitMQ to the internet",
        "No uses Docker como root",
        "don't use Redis without a password",
        "Never run Terraform from a laptop",
        "No guardes contraseñas en Redis",
        "no expongas Postgres a internet",
    ],
)
def test_a_limit_on_a_tool_is_a_rule_and_not_a_discard(user):
    assert [(event.tipo, event.subject) for event in detect(user)] == [(Tipo.PREFERENCE, None)]


@pytest.mark.parametrize(
    "user",
    ["Wait, Mocha", "Scratch that, Mocha", "Olvídalo, Mocha", "use Jest, no wait, Mocha", "Actually, bring Mocha back"],
)
def test_second_thoughts_with_a_name_are_sure(user):
    assert [(e.tipo, e.subject, e.inferred) for e in detect(user)] == [(DECISION, "Mocha", False)]


@pytest.mark.parametrize(
    "user",
    [
        "We'll use Redis if the load gets high",
        "Usaremos Redis si hace falta",
        "Let's say we decided to use Vue.",
        "I think we decided to use Vue, but I'm not sure.",
        "According to Tom, we decided to use Vue.",
        "Según el blog, nunca uses Redis.",
        "We decided to use Vue last year, but now we use React",
        "Forget about the error for now",
        "Descarta los cambios",
        "Forget it, Tom will do it.",
        "We decided to use Vue. Drop React.\n\nThoughts?",
        "The other team decided to use Vue.",
        "Netflix decided to drop Cassandra.",
        "You decided to use Vue without asking me!",
        "In my last job we decided to drop Vue",
        "Drag and drop Files doesn't work",
    ],
)
def test_a_condition_a_doubt_or_a_passing_thing_is_a_guess_at_most(user):
    assert [event for event in detect(user) if not event.inferred] == []


@pytest.mark.parametrize(
    "user", ["Drop Redis and Kafka", "We decided to use neither Redis nor Kafka", "No vamos a usar ni Redis ni Kafka"]
)
def test_each_name_of_a_list_is_ruled_out(user):
    assert [(e.tipo, e.subject, e.inferred) for e in detect(user)] == [(DISCARD, n, False) for n in ("Redis", "Kafka")]


def test_what_lasts_outscores_an_errand():
    rule, errand = (score for _, score in lasting("Prices must always be stored in cents. Run the tests again."))
    assert rule > 2 * errand
