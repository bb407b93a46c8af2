#!/usr/bin/env python3
"""Write a seeded Claude Code history for benchmarks: workload.py FOLDER EXCHANGES [SEED]

Prompts come from the training examples with some words swapped, so few repeat. Each exchange has a
reply of about 600 characters and a 2 kB tool result. A file holds 100 exchanges.
"""

import json
import random
import sys
import uuid
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any

from common import read_jsonl

EXAMPLES = Path(__file__).resolve().parents[2] / "training" / "examples"


def write(folder: Path, exchanges: int, seed: int = 0, cwd: str = "/srv/shop") -> None:
    rng = random.Random(seed)
    cases = [c for path in sorted(EXAMPLES.glob("e[ns]-*.jsonl")) for c in read_jsonl(path)]
    prompts = [c["user"] for c in cases]
    replies = [c["assistant"] for c in cases if c["assistant"]]
    nouns = sorted({w for text in prompts for w in text.split() if w.isalpha() and len(w) > 6})

    def varied(text: str) -> str:
        return " ".join(rng.choice(nouns) if len(w) > 6 and rng.random() < 0.3 else w for w in text.split(" "))

    def new_id() -> str:
        return str(uuid.UUID(int=rng.getrandbits(128), version=4))

    folder.mkdir(parents=True, exist_ok=True)
    when = datetime(2026, 12, 1, tzinfo=timezone.utc) - timedelta(minutes=4 * exchanges)
    for first in range(0, exchanges, 100):
        session, parent, lines = new_id(), None, []
        when += timedelta(minutes=100)
        for _ in range(min(100, exchanges - first)):
            call = "toolu_" + new_id()[:8]
            output = "\n".join(f"{i:4} {rng.choice(nouns)} = load({rng.random()})" for i in range(45))
            reply = " ".join(varied(text) for text in rng.sample(replies, 4))
            messages: list[tuple[str, Any]] = [
                ("user", varied(rng.choice(prompts))),
                ("assistant", [{"type": "tool_use", "id": call, "name": "Read", "input": {"file_path": "app.py"}}]),
                ("user", [{"type": "tool_result", "tool_use_id": call, "content": output}]),
                ("assistant", [{"type": "text", "text": reply}]),
            ]
            for role, content in messages:
                when += timedelta(seconds=45)
                record = {
                    "type": role,
                    "uuid": new_id(),
                    "parentUuid": parent,
                    "sessionId": session,
                    "timestamp": when.strftime("%Y-%m-%dT%H:%M:%S.000Z"),
                    "cwd": cwd,
                    "isSidechain": False,
                    "message": {"role": role, "content": content},
                }
                parent = record["uuid"]
                lines.append(json.dumps(record, ensure_ascii=False) + "\n")
        (folder / f"{session}.jsonl").write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    write(Path(sys.argv[1]), *map(int, sys.argv[2:]))
