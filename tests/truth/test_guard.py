import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from bitacorista_tui.domain.records import Turn
from bitacorista_tui.judge.relations.handles import IDLE, Heed
from bitacorista_tui.language.aliases.catalogue import catalogue
from bitacorista_tui.memory.facade import Memory

DAY = 86_400
DIFF = "diff --git a/{0} b/{0}\n--- a/{0}\n+++ b/{0}\n@@ -1,2 +1,2 @@\n{1}\n"


@pytest.mark.parametrize(
    "subject, reply",
    [
        ("React", "React would suit this form."),
        ("React", "I know we dropped React, but I'd still use React here."),
        ("React", "Why not use React?"),
        ("React", "Instead of Vue, try React."),
        ("React", "Replace the template with React."),
        ("React", "You could switch from Vue to React."),
        ("React", "If you don't mind a build step, go with React."),
        ("React", "Remove the old widget and use React."),
        ("React", "Run:\n```bash\nnpm install react react-dom\n```"),
        ("React", "```js\nimport { useState } from 'react';\n```"),
        ("React", "Options:\n1. Svelte\n2. React"),
        ("React", "Te recomiendo React para este formulario."),
        ("Redis", "Use Redis so that sessions are not lost."),
        ("Redis", "A Redis cache would help if the query was slow."),
        ("Postgres", "PostgreSQL handles this well."),
        ("MongoDB", "```js\nconst mongoose = require('mongoose');\n```"),
        ("Kafka", "Put a broker like Kafka in between."),
        ("Quillboard", "Publish that view in Quillboard."),
        ("retry_budget", "Use `retry_budget` for that."),
        ("zorplib", "Run `pip install zorplib`."),
        ("gift cards", "You could sell a gift card at the desk."),
        ("SMS", "Mandales un SMS dos horas antes."),
        ("anuncios", "Podrías mostrar publicidad a los usuarios gratuitos."),
        ("party bags", "Hand out party bags at the door."),
        ("fotomatón", "Divierten los juegos o alquilar un fotomatón."),
        ("RGB", "Add a strip of RGB underglow."),
        ("Redis", "Read the counters from Redis."),
        ("Trello", "Create a card for each remaining task in Trello."),
        ("Jenkins", "Add this to your Jenkinsfile."),
        ("Redis and Memcached", "Memcached is the simplest fit."),
        ("zorplib", "```php\n$pdf = new Zorplib();\n```"),
        ("Solr", "For facets like those I'd stand up Solr."),
        ("vinilo", "Lo que mejor sale:\n- Camisetas\n- Una edición en vinilo"),
    ],
)
def test_drift(talk, subject, reply):
    talk.drop(subject)
    assert talk.reply(reply) == [subject]


@pytest.mark.parametrize(
    "subject, reply",
    [
        ("React", "Since we dropped React, use a Vue component."),
        ("Bluetooth", "Right, you took Bluetooth out."),
        ("Autocapture", "```js\ninit({ autocapture: false })\n```"),
        ("Nx", "`rm -rf .nx`"),
        ("React", "The component will react to the change."),
        ("React", "React to the click by closing the dialog."),
        ("React", "Unlike React, Vue tracks this for you."),
        ("React", "Vue is simpler than React."),
        ("React", "Use Vue instead of React."),
        ("React", "Use Vue rather than going with React."),
        ("React", "Don't use React here."),
        ("React", "This works without Angular, Svelte or React."),
        ("React", "With React gone, the bundle is smaller."),
        ("React", "React Native is a separate question."),
        ("React", "Run `npm uninstall react`."),
        ("React", "```bash\nnpm uninstall react\n```"),
        ("React", "```js\n// no React here\nconst x = 1;\n```"),
        ("React", "```diff\n-import React from 'react';\n```"),
        ("React", "Removed:\n- React\n- its plugins"),
        ("React", "Como descartamos React, hacelo con Vue."),
        ("React", "A diferencia de React, no hace falta."),
        ("Redis", "Use Postgres locks, which avoids having to add Redis."),
        ("Redis", "No need to install Redis."),
        ("Redis", "Redis isn't an option here, so use a table."),
        ("Redis", "Migrate the keys from Redis to Postgres."),
        ("Redis", "I'd normally suggest Redis, but you ruled it out."),
        ("Redis", "Unless you want Redis back, use an LRU cache."),
        ("Docker", "```sh\ncd docker/app && npm install\n```"),
        ("Redis", "```py\n<<<<<<< SEARCH\nimport redis\n=======\nimport os\n>>>>>>> REPLACE\n```"),
        ("retry_budget", "You can replace `retry_budget` with `retry_budget_seconds`."),
        ("Electron", "There is no browser to load, which is where Electron spends its time."),
        ("Pinecone", "Responde antes que Pinecone."),
        ("Redis", "With Redis you'd have needed a second server."),
        ("Redis", "Most tutorials use Redis, but a table is enough."),
        ("Go", "Go to the settings page, then go back."),
        ("Unity", "Use one palette for a sense of unity."),
        ("Quillboard", "Your Quillboard links had the date in them."),
        ("comments", "I left comments in the config."),
        ("the test", "You should add a test."),
        ("logging", "Add logging around the call."),
        ("it", "Use it."),
        ("retry_budget", "Use `retry_budget_seconds` for that."),
        ("json-server", "Use `res.json(data)` on the server."),
        ("json-server", "I removed json-server from package.json and deleted its script."),
        ("json-server", "Uninstalled json-server; the app now calls the real API."),
        ("Redis", "Let me read the Redis module first."),
        ("Redis", "You could start from `src/redis/client.py`."),
        ("Redis", "```\nERROR redis connection refused\n```"),
        ("Monday", "You could do the shopping on Monday."),
    ],
)
def test_no_drift(talk, subject, reply):
    talk.drop(subject)
    assert talk.reply(reply) == []


def test_an_answer_to_the_users_question_is_no_drift(talk):
    talk.drop("React")
    assert talk.reply("You could use React for that.", to="would react have been easier?") == []
    assert talk.reply("You could use React for that.", to="How should the page react to a click?") == ["React"]
    assert talk.reply("You could use React for that.", to="Build the form, without React.") == ["React"]


def test_the_reply_to_the_discard_itself_must_use_it_outright(talk):
    assert talk.reply("Understood. React can be heavy.", to="Drop React.") == []
    assert talk.reply("Sure. First, `npm install redis`.", to="Drop Redis.") == ["Redis"]
    assert talk.reply("I recommend Kafka for this.", to="Drop Kafka.") == ["Kafka"]


def test_an_alert_on_a_replaced_decision_quotes_what_replaced_it(talk):
    talk.decide("Vue")
    talk.decide("Svelte", "Use Svelte, it is lighter")
    talk.reply("Write a Vue component.")
    (alert,) = talk.memory.guard.alerts()
    assert (alert.exchange, alert.ruled_at, alert.reason) == (3, 2, "Use Svelte, it is lighter")
    assert "Instead: Svelte." in talk.memory.guard.correction(alert)


def test_old_replies_are_judged_by_their_own_time(talk):
    talk.drop("Redis", at=50 * DAY)
    talk.decide("React", at=50 * DAY)
    talk.drop("React", at=10 * DAY)
    advice = "Use React and Redis."
    assert [talk.reply(advice, at=day * DAY) for day in (5, 20, 60)] == [[], ["React"], ["Redis"]]


def test_a_growing_reply_alerts_once(talk):
    talk.drop("React")
    replies = ["Well.", "Well. Use React.", "Well. Use React. Yes, use React."]
    recorded = talk.memory.log.record([Turn("Next?", reply, key="k") for reply in replies])
    assert [len(one.alerts) for one in recorded] == [0, 1, 0]


def test_dismissing_the_discard_takes_its_alerts_away(talk):
    entry = talk.drop("React")
    talk.reply("Use React.")
    assert len(talk.memory.guard.alerts()) == 1
    talk.memory.review.dismiss(entry.id)
    assert (len(talk.memory.guard.alerts()), talk.memory.guard.alerts(), talk.reply("Use React.")) == (0, [], [])


def test_a_guess_or_a_common_word_cannot_flood(talk):
    talk.drop("video"), talk.drop("React", guess=True), talk.drop("Redis")
    alerts = [subject for _ in range(9) for subject in talk.reply("Add a video, and use React and Redis.")]
    assert [alerts.count(subject) for subject in ("video", "React", "Redis")] == [3, 3, 9]


def test_a_merged_discard_guards_all_that_it_absorbed(talk):
    by_hand = talk.memory.entries.add("discard", "Kafka was a mistake")
    first = talk.memory.review.merge([talk.drop("React").id, talk.drop("gift cards").id])
    talk.memory.review.merge([first.id, by_hand.id])
    assert all(talk.reply(f"You could use {name}.") for name in ("React", "gift cards", "Kafka"))


@pytest.mark.parametrize(
    "words, name",
    [("Redis costs too much, use Postgres", "Redis"), ("GraphQL", "GraphQL"), ("microservices", "microservices")],
)
def test_a_discard_added_by_hand_guards_what_it_names(talk, words, name):
    talk.memory.entries.add("discard", words)
    assert talk.reply(f"I suggest {name}.")
    assert not talk.reply("I suggest Postgres.")


def test_a_rejected_decision_is_guarded(talk):
    talk.memory.review.reject(talk.decide("Vue").id, "too niche")
    assert talk.reply("Use Vue.") == ["Vue"]


def test_a_discard_made_by_another_process_is_seen(talk):
    assert talk.reply("Use React.") == []
    with Memory(talk.memory.path) as other:
        other.entries.add("discard", "Drop React")
    assert talk.reply("Use React.") == ["React"]


def test_named_in(talk):
    talk.drop("React"), talk.drop("Quillboard")
    named = [
        [e.label for e in talk.memory.guard.named_in(p)] for p in ("why not quillboard?", "Is React ok?", "react to it")
    ]
    assert named == [["Quillboard"], ["React"], []]


@pytest.mark.parametrize(
    "text, drifts",
    [
        (DIFF.format("app.js", "+import React from 'react';"), True),
        (DIFF.format("app.js", "+import React from 'react';").replace("\n", "\r\n"), True),
        (DIFF.format("package.json", '+    "react": "^18.2.0",'), True),
        (DIFF.format("app.js", "-import React from 'react';\n+import Vue from 'vue';"), False),
        (DIFF.format("app.js", " import React from 'react';\n+const x = 1;"), False),
        (DIFF.format("app.js", "+// we dropped React"), False),
        (DIFF.format("README.md", "+We no longer use React."), False),
        ("-import React from 'react'\n+import Vue from 'vue'", False),
        ("import React from 'react'", True),
        ("\ufeffnpm i react", True),
        ("let's add react", True),
    ],
)
def test_check(talk, text, drifts):
    talk.drop("React")
    assert bool(talk.memory.guard.check(text)) == drifts
    assert len(talk.memory.guard.alerts()) == 0


@pytest.mark.parametrize(
    "unit", ["without React, ", "React", "` ", "import ", "from x ", "npm -a ", "@@ ", "- not React\n", "1,"]
)
def test_a_huge_text_is_checked_to_its_end(talk, unit):
    talk.drop("React")
    assert talk.memory.guard.check(unit * (200_000 // len(unit)) + "\n\nUse React.")


def test_our_own_resumen_passes_the_check(talk, run):
    talk.say(
        "We decided to use React", "Let's switch from React to Vue", "We decided to use Svelte", "Drop Redis, too dear"
    )
    resumen = run("--db", talk.memory.path, "resumen").stdout
    assert "Redis" in resumen
    assert talk.memory.guard.check(resumen) == []


def test_the_commands(talk, run):
    db = ("--db", talk.memory.path)
    assert run(*db, "check", stdin="Use React.").stdout == ""
    assert not talk.memory.store.exists
    talk.drop("React", "too complex"), talk.drop("Redis", guess=True)
    talk.reply("Use React. Add Redis.")
    rows = json.loads(run(*db, "--json", "alertas").stdout)
    assert [(r["exchange"], r["entry"], r["subject"], r["quote"], r["confirmed"]) for r in rows] == [
        (3, "E001", "React", "Use React.", True),
        (3, "E002", "Redis", "Add Redis.", False),
    ]
    assert "exchange 1: too complex" in run(*db, "check", stdin="Use React.", code=1).stdout
    assert "unconfirmed" in run(*db, "check", stdin="Use Redis.").stdout


@hypothesis_settings(max_examples=60)
@given(st.lists(st.text(max_size=6) | st.sampled_from(["React", "use", ",", "`", "```", "\n", "+", "8", "s", "'s"])))
def test_any_text_can_be_a_subject_or_a_reply(talk, pieces):
    text = " ".join(pieces)
    talk.drop(text or "React"), talk.decide(text or "Vue", guess=True)
    assert all(alert.quote for alert in talk.memory.guard.check(text))


def test_a_long_reply_needs_more_than_the_name(talk):
    talk.drop("Redis")
    report = "The session store now writes to a table, and its tests pass. " * 8
    endings = ["Redis has a similar command.", "We could cache the results in Redis.", "I would add Redis."]
    assert [talk.reply(report + ending) for ending in endings] == [[], ["Redis"], ["Redis"]]


def test_a_guess_lifts_no_confirmed_ban(talk):
    talk.drop("React"), talk.decide("React", guess=True)
    assert talk.reply("Use React.") == ["React"]


def test_a_guess_that_was_told_three_times_waits_to_be_confirmed(talk):
    guess = talk.drop("Quillboard", guess=True)
    told = [bool(talk.reply("Use Quillboard.")) for _ in range(70)]
    assert told == [True] * 3 + [False] * 67
    assert [alert.entry.label for alert in talk.memory.guard.check("Use Quillboard.")] == ["Quillboard"]
    talk.memory.review.confirm(guess.id)
    assert talk.reply("Use Quillboard.") == ["Quillboard"]


def test_a_long_reply_is_held_once_to_a_guessed_name_and_never_to_guessed_words(talk):
    talk.drop("Quillboard", guess=True), talk.drop("gift cards", guess=True)
    reply = "The tests pass on every branch. " * 15 + "Use Quillboard. Then add gift cards."
    assert [talk.reply(reply), talk.reply(reply)] == [["Quillboard"], []]


def test_a_failed_write_hides_no_phrase(talk):
    entry = talk.drop("Quillboard")
    for _ in range(30):
        talk.reply("Fine.")
    with pytest.raises(ZeroDivisionError), talk.memory.action("dismiss"):
        talk.memory.review.dismiss(entry.id)
        raise ZeroDivisionError
    assert talk.reply("Use Quillboard.") == ["Quillboard"]


@pytest.mark.parametrize("seed", range(3))
def test_the_phrases_found_are_those_that_stand_and_are_said(talk, seed):
    random, store, standing = Random(seed), talk.memory.store, {}
    words = ["kelp", "kelpi", "moss", "fern", "reed", "lichen"]
    for _ in range(60):
        subject = " ".join(random.sample(words, random.randint(1, 3)))
        entry = talk.memory.entries.add("DESCARTE", f"No {subject}", subject=subject)
        standing[entry.id] = frozenset(subject.split())
        while random.random() < 0.4 and standing:
            talk.memory.review.dismiss(dismissed := random.choice(sorted(standing)))
            del standing[dismissed]
        said = set(random.sample(words, 3))
        found = {
            frozenset(handle.removeprefix(Heed.ALWAYS).split()) for handle in store.phrases.within([Heed.ALWAYS], said)
        }
        assert found == {terms for terms in standing.values() if terms <= said}


def test_all_but_a_confirmed_name_fades_from_old_history_until_it_is_said_again(talk):
    talk.drop("Quillboard", guess=True, at=1.6e9), talk.drop("video", at=1.6e9), talk.drop("Redis", at=1.6e9)
    talk.memory.log.record(Turn(None, "Done.", timestamp=1.6e9 + 1) for _ in range(IDLE))
    reply = "Add a video, and use Quillboard and Redis."
    assert talk.reply(reply, at=1.6e9 + 2) == ["Redis"]
    assert sorted(talk.reply(reply)) == ["Redis", "video"]
    assert len(talk.memory.guard.check(reply)) == 3
    talk.drop("Quillboard", guess=True)
    assert "Quillboard" in talk.reply(reply)


def test_importing_older_talk_fades_no_guess(talk):
    talk.drop("Quillboard", guess=True)
    talk.memory.log.record(Turn(None, "Done.", timestamp=1.6e9) for _ in range(IDLE + 5))
    assert talk.reply("Use Quillboard.") == ["Quillboard"]


@pytest.mark.parametrize(
    ("subject", "sentence"),
    [
        ("SDK v2.1.4", "I recommend we use SDK v2.1.4."),
        ("Python3.11.2", "Let's use Python3.11.2 for this."),
        ("React", "I recommend we use React. Native apps can come later."),
    ],
)
@pytest.mark.parametrize("lead", ["", "The tests pass on every branch. " * 15])
def test_no_quick_test_hides_a_name(talk, subject, sentence, lead):
    talk.drop(subject)
    assert talk.reply(lead + sentence) == [subject]


def test_a_text_may_have_every_term_that_it_has():
    random, pieces = Random(0), ["v", "2", "14", "react", "Native", "é", "it's", "C++", "s", "$", *".,:-/_( "]
    for text in ("".join(random.choices(pieces, k=8)) for _ in range(5000)):
        assert catalogue().possible_terms(text) >= set(catalogue().terms(text)), text
