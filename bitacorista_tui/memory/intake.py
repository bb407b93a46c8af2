"""What happens to every text before it is stored, whichever way it came in."""

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.text import well_formed
from bitacorista_tui.language.redaction import redact
from bitacorista_tui.system.wording import t

LONGEST_MESSAGE = 20_000_000  # characters


def clean(text: str | None) -> str | None:
    """The text with its secrets replaced, and valid as UTF-8. A blank one is None."""
    if not text or text.isspace():
        return None
    if len(text) > LONGEST_MESSAGE:
        raise Refusal(
            t("A message of {} characters is over the limit of {}. Split it.", f"{len(text):,}", f"{LONGEST_MESSAGE:,}")
        )
    return redact(well_formed(text))
