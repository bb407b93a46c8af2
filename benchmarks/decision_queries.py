"""Scores search on English and Spanish queries over decisions: python benchmarks/decision_queries.py [--keyword]

Every entry goes into one memory. The queries of a line should find its entry; those of a line with no
entry should find nothing with confidence. The set is model-written. Tune on `dev` only.
"""

import json
import sys
import tempfile
from pathlib import Path
from statistics import mean
from typing import Any

from bitacorista_tui.domain.vocabulary import Estado, Kind, Tipo
from bitacorista_tui.memory.facade import Memory

CASES = Path(__file__).parent / "data" / "decision-queries.jsonl"


def score(memory: Memory, keyword: bool) -> dict[str, dict[str, float]]:
    cases = [json.loads(line) for line in CASES.read_text("utf-8").splitlines()]
    for case in cases:
        if case["resumen"]:
            estado = Estado.DISCARDED if case["tipo"] == Tipo.DISCARD else Estado.FIRM
            case["id"] = memory.entries.add(case["tipo"], case["resumen"], None, estado, reason=case["reason"]).id
    if not keyword:
        memory.search.fetch_model()
        memory.search.index()
    return {split: _score(memory, [c for c in cases if c["split"] == split], keyword) for split in ("dev", "heldout")}


def _score(memory: Memory, cases: list[dict[str, Any]], keyword: bool) -> dict[str, float]:
    answers = [
        (case.get("id"), memory.search.find(query, 3, kinds=[Kind.ENTRY], keyword=keyword))
        for case in cases
        for query in case["queries"]
    ]
    related = [(id, hits) for id, hits in answers if id]
    outcomes = {
        "first": [id in [hit.id for hit in hits[:1]] for id, hits in related],
        "in_first_3": [id in [hit.id for hit in hits] for id, hits in related],
        "confident": [id in [hit.id for hit in hits if not hit.weak] for id, hits in related],
        "unrelated_confident": [any(not hit.weak for hit in hits) for id, hits in answers if not id],
    }
    return {name: round(mean(values), 2) for name, values in outcomes.items()}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Memory(Path(folder, "memory.db")) as memory:
        print(json.dumps(score(memory, "--keyword" in sys.argv), indent=2))
