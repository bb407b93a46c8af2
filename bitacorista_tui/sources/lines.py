"""What the readers of plain text and Markdown share."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import filterfalse

Lines = Callable[[], Iterator[str]]  # each call reads the text again from the top, without line ends

_FENCE = re.compile(r" {0,3}(`{3,}(?!.*`)|~{3,})(.*)")


class Fence:
    """Follows Markdown code fences, line by line."""

    def __init__(self) -> None:
        self.opener = ""

    def covers(self, line: str) -> bool:
        """Whether this line, the next of the text, is part of a code block."""
        match = _FENCE.match(line)
        if not match:
            return bool(self.opener)
        if not self.opener:
            self.opener = match[1]
        elif match[1].startswith(self.opener) and not match[2].strip():
            self.opener = ""
        return True


def outside_fences(lines: Iterable[str]) -> Iterator[str]:
    return filterfalse(Fence().covers, lines)


def sections(lines: Iterable[str], labels: re.Pattern[str], heed_fences: bool = True) -> Iterator[tuple[str, str]]:
    """The text after each label, with the name of the group that matched it. What comes before the first has none."""
    fence, role, body = Fence(), "", list[str]()
    for line in lines:
        # Pages are full of no-break spaces.
        if label := None if fence.opener else labels.match(line.replace("\xa0", " ")):
            yield role, "\n".join(body).strip()
            role, body, line = label.lastgroup or "", [], line[label.end() :].lstrip()
        if heed_fences:
            fence.covers(line)
        body.append(line)
    yield role, "\n".join(body).strip()
