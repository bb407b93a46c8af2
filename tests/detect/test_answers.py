"""An answer is noted with what it answers, wherever in the previous reply that stands."""

import pytest

from bitacorista_tui.domain.vocabulary import Tipo
from bitacorista_tui.judge.statements import detect

FILLER = "The migration keeps the old tables until the new ones have been checked against them. " * 16
OPTIONS = f"""There are two ways to store uploads.

### Option A: Local disk
Simple, but tied to one machine.

### Option B: Object storage
Survives a redeploy.

{FILLER}

Next steps:
1. Write the migration
2. Update the tests
"""
QUESTIONS = """Before I start:

3. Which currency do you bill in?
4. Should the product table be sortable?
5. Where do sessions live?
   a) in a cookie
   b) in the database
"""


@pytest.mark.parametrize("user", ["Let's go with Option B", "B", "the second", "option 2", "vamos con la opción B"])
def test_a_pick_is_resolved_against_the_whole_reply(user):
    (event,) = detect(user, OPTIONS)
    assert (event.tipo, event.subject, event.quote, event.inferred) == (Tipo.DECISION, "Object storage", user, True)
    assert event.question == "Object storage — Survives a redeploy."
    assert "Object storage" in event.summary


@pytest.mark.parametrize(
    ("user", "said"),
    [("4. no need for sorting", "product table"), ("3) euros, always", "currency"), ("5. b", "in the database")],
)
def test_a_numbered_answer_keeps_its_question(user, said):
    event = detect(user, QUESTIONS)[0]
    assert said in event.question
    assert said in event.summary


@pytest.mark.parametrize(
    ("assistant", "user", "subjects"),
    [
        ("A) Netlify B) Render C) Fly", "B", ["Render"]),
        ("Three ways:\n1. SQLite, the simplest\n2. Postgres\n3. Flat files", "2 y 3", ["Postgres", "Flat files"]),
        ("We can use Flask or Django.", "the latter", ["Django"]),
        ("Which queue?\n1. Celery: needs a broker\n2. RQ", "RQ", ["RQ"]),
        ("Which queue?\n1. Celery: needs a broker\n2. RQ", "Celery", ["Celery"]),
        ("Shall I add Prisma?", "no thanks", ["Prisma"]),
        ("I recommend React for this form.", "And a third", []),
        ("Shall I continue?", "yes", []),
    ],
)
def test_the_subject_comes_from_the_reply(assistant, user, subjects):
    assert [event.subject for event in detect(user, assistant) if event.subject] == subjects


@pytest.mark.parametrize("assistant", ["Should I use Redis, or", "or", "1.", "Option A:", "A) B)", "?", "- \n- "])
@pytest.mark.parametrize("user", ["no", "B", "the second", "1. yes"])
def test_a_reply_that_was_cut_short_confirms_nothing(assistant, user):
    assert all(event.inferred for event in detect(user, assistant))


@pytest.mark.parametrize(("pick", "subject"), [("A", "React"), ("B", "Vue")])
def test_options_that_share_a_line_lose_what_joins_them(pick, subject):
    assert detect(pick, "Which front end? **A)** React, **B)** Vue or **C)** plain HTML.")[0].subject == subject
