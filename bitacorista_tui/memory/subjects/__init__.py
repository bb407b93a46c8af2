"""When two wordings name the same thing."""

import re

from bitacorista_tui.text import fold


def subject_key(text: str) -> str:
    """Equal for wordings of the same subject."""
    return " ".join(re.findall(r"\w+[+#]*", fold(text))) or text
