#!/usr/bin/env python3
"""Score search on LoCoMo: retrieval.py LOCOMO.json

Each turn is one exchange and each conversation one memory. The figure is the mean share of a
question's evidence turns among the first 10 hits, over categories 1 to 4.
"""

import json
import re
import sys
import tempfile
from datetime import datetime
from pathlib import Path
from typing import Any

from common import ratio, run


def sessions(conversation: dict[str, Any]) -> list[list[dict[str, str]]]:
    found = []
    while turns := conversation.get(key := f"session_{len(found) + 1}"):
        when = datetime.strptime(conversation[key + "_date_time"], "%I:%M %p on %d %B, %Y").isoformat() + "Z"
        found.append(
            [
                {
                    "id": t["dia_id"],
                    "role": "user",
                    "timestamp": when,
                    "content": f"{t['speaker']}: {t['text']}"
                    + (f" [photo: {t['blip_caption']}]" if t.get("blip_caption") else ""),
                }
                for t in turns
            ]
        )
    return found


def score(samples: list[dict[str, Any]]) -> dict[str, float]:
    shares = []
    for sample in samples:
        chats = sessions(sample["conversation"])
        number = {turn["id"]: n for n, turn in enumerate((t for chat in chats for t in chat), 1)}
        questions = []
        for qa in sample["qa"]:
            cited = {f"D{int(a)}:{int(b)}" for e in qa.get("evidence", []) for a, b in re.findall(r"D:?(\d+):(\d+)", e)}
            if qa["category"] != 5 and (evidence := {number[c] for c in cited if c in number}):
                questions.append((qa["question"], evidence))
        with tempfile.TemporaryDirectory() as folder:
            source, db = Path(folder, "chats.jsonl"), Path(folder, "memory.db")
            source.write_text("".join(json.dumps({"messages": chat}) + "\n" for chat in chats), "utf-8")
            run("--db", db, "ingest", source)
            run("--db", db, "index")
            asked = "".join(json.dumps({"query": question}) + "\n" for question, _ in questions)
            answers = run("--db", db, "buscar", "--jsonl", "--in", "exchanges", "-k", 10, stdin=asked)
        for (_, evidence), line in zip(questions, answers.strip().split("\n"), strict=True):
            shares.append(len(evidence & {hit["exchange"] for hit in json.loads(line)[:10]}) / len(evidence))
    return {"questions": len(shares), "recall_at_10": ratio(sum(shares), len(shares))}


if __name__ == "__main__":
    print(json.dumps(score(json.loads(Path(sys.argv[1]).read_text("utf-8")))))
