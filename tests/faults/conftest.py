import json

import pytest


@pytest.fixture
def transcript(tmp_path):
    """Writes a chat of so many exchanges, every tenth with a decision."""

    def transcript(exchanges):
        path = tmp_path / "chat.jsonl"
        with path.open("w", encoding="utf-8") as file:
            for n in range(exchanges):
                user = f"We decided to use Tool{n}." if n % 10 == 0 else f"hello number {n}"
                file.write(json.dumps({"user": user, "assistant": f"Reply {n}."}) + "\n")
        return path

    return transcript
