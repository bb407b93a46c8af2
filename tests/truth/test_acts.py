"""The guard before a tool runs."""

import re

import pytest

from bitacorista_tui.domain.records import Event
from bitacorista_tui.domain.vocabulary import Origin, Tipo


def words(text):
    return set(re.findall("[a-z0-9]+", text.lower()))


@pytest.fixture
def guard(talk):
    for subject in ("React", "Redis", "json-server", "zorplib", "MongoDB", "gift cards"):
        talk.drop(subject)
    talk.memory.entries.add("preference", "Never use jQuery.")
    talk.memory.entries.add("preference", "Never use Docker as root.")
    return talk.memory.guard


@pytest.mark.parametrize(
    "command, subject",
    [
        ("npm install react react-dom", "React"),
        ("cd web && pnpm --filter app add -D @types/react@18", "React"),
        ("python3 -m pip install --upgrade 'redis[hiredis]>=5'", "Redis"),
        ("uv add redis", "Redis"),
        ("uv pip install Zorplib==2.0", "zorplib"),
        ("sudo apt-get install -y redis-server", "Redis"),
        ("docker run -d -p 6379:6379 redis:7", "Redis"),
        ("go get github.com/redis/go-redis/v9", "Redis"),
        ("npx json-server db.json", "json-server"),
        ("bash -lc 'yarn add mongoose'", "MongoDB"),
        ("cat > a.py <<'EOF'\nimport redis\nEOF\nls", "Redis"),
        ("npm uninstall vue; npm i \\\n  jquery", "jQuery"),
    ],
)
def test_installing(guard, command, subject):
    assert [(alert.entry.subject, alert.confirmed) for alert in guard.before_command(command)] == [(subject, True)]
    assert guard.watched().names & words(command)


@pytest.mark.parametrize(
    "command",
    [
        "npm uninstall react",
        "pip uninstall -y redis",
        "grep -rn 'npm install react' .",
        "rg redis src",
        'git commit -m "Drop it; pip install redis is gone"',
        "echo npm install react",
        "npm install",
        "npm install react-native express json5",
        "npm install vue  # not react",
        "pip install -r redis/requirements.txt",
        "npx eslint react",
        "npm ls react",
        "pip install docker",
        "cat > notes.md <<EOF\nnpm install react\nEOF",
    ],
)
def test_a_command_that_installs_none_of_them(guard, command):
    assert guard.before_command(command) == []


@pytest.mark.parametrize(
    "path, added, subject",
    [
        ("a.tsx", "import {\n  useState,\n} from 'react';", "React"),
        ("a.js", 'const m = require("mongoose");', "MongoDB"),
        ("a.py", "import os, redis", "Redis"),
        ("a.py", "    from zorplib.pdf import Page", "zorplib"),
        ("package.json", '    "json-server": "^1.0.0",', "json-server"),
        ("requirements.txt", "redis", "Redis"),
        ("pyproject.toml", 'dependencies = ["httpx", "redis>=5"]', "Redis"),
        ("Cargo.toml", 'redis = { version = "0.27" }', "Redis"),
        ("compose.yaml", "    image: redis:7", "Redis"),
        ("Dockerfile", "RUN pip install redis", "Redis"),
    ],
)
def test_importing(guard, path, added, subject):
    assert [alert.entry.subject for alert in guard.before_edit(path, added)] == [subject]
    assert guard.watched().names & words(added)
    assert guard.before_edit(path, added, replaced=added) == []


@pytest.mark.parametrize(
    "path, added",
    [
        ("a.js", "res.json({ server: name });"),
        ("a.js", "// import React from 'react'"),
        ("a.js", "// const redis = require('redis')"),
        ("a.js", "import x from './react/x';"),
        ("a.js", "import { x } from 'zustand/react';"),
        ("a.py", "from app.redis import thing"),
        ("README.md", "npm install react"),
    ],
)
def test_an_edit_that_imports_none_of_them(guard, path, added):
    assert guard.before_edit(path, added) == []


def test_installing_with_a_tool_that_is_ruled_out(memory):
    memory.entries.add("preference", "Always use pnpm instead of npm.")
    commands = ["npm install", "npm i vue", "pnpm add vue", "npm uninstall vue", "npm view vue"]
    assert [len(memory.guard.before_command(command)) for command in commands] == [1, 1, 0, 0, 0]


def test_a_guess_only_warns_and_what_came_back_is_free(talk):
    talk.drop("Redis", guess=True), talk.drop("React"), talk.decide("React")
    assert [(a.entry.subject, a.confirmed) for a in talk.memory.guard.before_command("npm i redis react")] == [
        ("Redis", False)
    ]


def test_the_rules_of_a_file(memory):
    memory.entries.add("preference", "Keep config.yaml sorted. Never edit src/generated/ by hand.")
    memory.entries.add("decision", "We use Node.js, e.g. for the build")
    memory.entries.add("preference", "fix app.py", estado="inferred")
    exchange = memory.log.process("migrations go forward only", detecting=False).exchange
    with memory.action("distil", Origin.LLM):
        fact = Event(Tipo.PREFERENCE, "forward only", "Migrations only go forward.")
        memory.notes.distilled(fact, exchange, paths="db/migrations/**/*.sql")
    paths = ["deploy/Config.yaml", "src/generated/a/b.ts", "db/migrations/1.sql", "app.py", "myconfig.yaml", "src/a.ts"]
    found = [[entry.number for entry in memory.guard.rules_for(path)] for path in paths]
    assert found == [[1], [1], [4], [], [], []]
    assert all(memory.guard.watched().files & words(path) for path in paths[:3])
