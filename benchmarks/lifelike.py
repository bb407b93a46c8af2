"""Writes a seeded history with the sizes of a real one: python -m benchmarks.lifelike FILE EXCHANGES [SEED]

In real histories a prompt has about 30 words and a reply about 220, both with a long tail; replies are Markdown with
code; and about one prompt in five holds a decision. The words here come from the training examples.
"""

import json
import random
import sys
from datetime import datetime, timedelta, timezone
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[1] / "training" / "examples"
DECIDING_SHARE = 0.2
SESSION_LENGTH = 12
PROMPT_WORDS, REPLY_WORDS = (2.5, 1.4), (5.1, 0.9)  # the mean and deviation of the logarithm


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        lines = (line for path in sorted(EXAMPLES.glob("e[ns]-*.jsonl")) for line in path.read_bytes().splitlines())
        cases = list(map(json.loads, lines))
        self.deciding = [case["user"] for case in cases if case["events"]]
        self.routine = [case["user"] for case in cases if not case["events"]]
        self.replies = [case["assistant"] for case in cases if case["assistant"]]
        self.names = sorted(
            {word for text in self.replies for word in text.split() if word.isalpha() and len(word) > 6}
        )

    def prompt(self) -> str:
        opening = self.random.choice(self.deciding if self.random.random() < DECIDING_SHARE else self.routine)
        return self._grown(opening, PROMPT_WORDS, self.routine)

    def reply(self) -> str:
        return self._grown(self.random.choice(self.replies), REPLY_WORDS, self.replies)

    def _grown(self, opening: str, length: tuple[float, float], sentences: list[str]) -> str:
        blocks = [opening]
        wanted = min(5000, self.random.lognormvariate(*length)) - len(opening.split())
        while wanted > 10:
            blocks.append(self._block(sentences))
            wanted -= len(blocks[-1].split())
        return "\n\n".join(blocks)

    def _block(self, sentences: list[str]) -> str:
        a, b, c = self.random.sample(self.names, 3)
        sentence = self.random.choice(sentences)
        code = f"```ts\nimport {{ {a} }} from './{b}';\nconst {c}Key = await {a}.load({{ token, retries: 3 }});\n```"
        return self.random.choice(
            [sentence, sentence, f"- **{a}** in `src/{b}/{c}.ts`: {sentence}", f"## {a} {b}", code]
        )


def write(path: Path, exchanges: int, seed: int = 0) -> None:
    writer = Writer(seed)
    start = datetime(2026, 12, 1, tzinfo=timezone.utc) - timedelta(minutes=4 * exchanges)
    with path.open("w", encoding="utf-8") as file:
        for n in range(exchanges):
            when = f"{start + timedelta(minutes=4 * n):%Y-%m-%dT%H:%M:%SZ}"
            place = {"session_id": f"chat-{n // SESSION_LENGTH}", "timestamp": when}
            print(json.dumps({**place, "user": writer.prompt(), "assistant": writer.reply()}), file=file)


if __name__ == "__main__":
    write(Path(sys.argv[1]), *map(int, sys.argv[2:]))
