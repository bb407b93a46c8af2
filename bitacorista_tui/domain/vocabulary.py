"""The names of entry types, states and edges, as stored and printed, and how typed ones are understood."""

from enum import Enum

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.text import fold
from bitacorista_tui.domain.typing import TYPE_CHECKING

# How we know our own writing when it comes back: around a resumen in a file, and as the first key of a JSON export.
BEGIN, END = "<!-- bitacorista:begin -->", "<!-- bitacorista:end -->"
EXPORT_MARKER = "bitacorista_export"
# Starts all that our hooks tell an assistant. Some clients write it back as if the person had typed it.
OUR_MARK = "[Bitacorista]"


class Name(str, Enum):
    """Stored, printed and compared as its value, like `StrEnum`, which Python 3.10 lacks."""

    __str__ = str.__str__
    __repr__ = str.__repr__


if TYPE_CHECKING:
    from typing import TypeVar

    Named = TypeVar("Named", bound=Name)


class Tipo(Name):
    DECISION = "DECISIÓN"
    DISCARD = "DESCARTE"
    PREFERENCE = "PREFERENCIA"
    CORRECTION = "CORRECCIÓN"
    TOPIC_CHANGE = "CAMBIO-DE-TEMA"
    DELIVERABLE = "ENTREGABLE"
    DISCOVERY = "DESCUBRIMIENTO"
    QUESTION = "PREGUNTA"
    IDEA = "IDEA"
    PREMISE = "PREMISA"
    HYPOTHESIS = "HIPÓTESIS"
    SOURCE = "FUENTE"


class Estado(Name):
    FIRM = "FIRME"
    INFERRED = "INFERIDO"
    DISCARDED = "DESCARTADO"
    OBSOLETE = "OBSOLETO"


class Link(Name):
    """Edge types. Each reads "source LINK target"."""

    SUPERSEDES = "SUPERSEDES"
    MERGES = "MERGES"
    INSTEAD_OF = "INSTEAD_OF"
    SUPPORTS = "SUPPORTS"
    CONTRADICTS = "CONTRADICTS"
    SIMILAR = "INFERRED"
    RELATED = "EXTRACTED"


class Ending(Name):
    """Why an entry is OBSOLETO. Only a REPLACED decision is ruled out."""

    REPLACED = "replaced"
    REVIVED = "revived"  # it was ruled out, and a later entry brought its subject back
    MERGED = "merged"
    DEPRECATED = "deprecated"  # no longer true, with nothing in its place
    DISMISSED = "dismissed"  # the detector was wrong
    FORGOTTEN = "forgotten"  # an agent asked to forget it
    EXPIRED = "expired"
    WITHDRAWN = "withdrawn"  # a better reading of its exchange took its place
    UNDONE = "undone"  # `undo` took back the step that made it


class Kind(Name):
    """What can be searched for."""

    ENTRY = "entry"
    EXCHANGE = "exchange"
    EPISODE = "episode"


class Origin(Name):
    """Who made an entry or a change."""

    PERSON = "person"
    DETECTOR = "detector"
    AGENT = "agent"
    LLM = "llm"  # distilled
    TRACK = "track"
    IMPORT = "import"
    EVERYWHERE = "everywhere"  # a personal rule, made in another project
    INSTRUCTIONS = "instructions"  # read from AGENTS.md or the like, with the person's consent


class Voice(Name):
    """Whose words an exchange holds, as far as we can tell. Only the person's own confirm, retire or instruct."""

    OWN = "own"
    RELAYED = "relayed"  # an agent says that the person said it: a guess at most
    FOREIGN = "foreign"  # it came with a clone or a pull: searchable, and nothing more until the person trusts it


TIPOS = tuple(Tipo)
KINDS = tuple(Kind)

# What a person would want the assistant to still know forty messages later.
CORE_TIPOS = (Tipo.DECISION, Tipo.DISCARD, Tipo.PREFERENCE, Tipo.CORRECTION)
# Kept for search, but never up for review or in the resumen.
PASSING_TIPOS = (Tipo.QUESTION, Tipo.TOPIC_CHANGE)
# Entries that ended so are left out of lists, search and recall until they are restored.
HIDDEN_ENDINGS = (Ending.DISMISSED, Ending.FORGOTTEN, Ending.EXPIRED, Ending.UNDONE, Ending.WITHDRAWN)
# What people, and other memory tools, call a kind of fact.
_OTHER_KINDS = {
    **dict.fromkeys(("fact", "hecho", "constraint", "profile"), Tipo.PREMISE),
    **dict.fromkeys(("note", "nota", "task", "tarea"), Tipo.IDEA),
    **dict.fromkeys(("rule", "regla", "style", "pattern", "tech preference"), Tipo.PREFERENCE),
}
_OTHER_STATES = {
    "confirmed": Estado.FIRM,
    **dict.fromkeys(("pending", "unconfirmed", "guess"), Estado.INFERRED),
    **dict.fromkeys(("rejected", "ruled out"), Estado.DISCARDED),
}


def parse_tipo(typed: str) -> Tipo:
    return _parse(typed, "type", Tipo, **_OTHER_KINDS)


def parse_estado(typed: str) -> Estado:
    return _parse(typed, "state", Estado, **_OTHER_STATES)


def parse_link(typed: str) -> Link:
    return _parse(typed, "edge type", Link)


def _parse(typed: str, what: str, names: "type[Named]", **synonyms: "Named") -> "Named":
    """Accepts any case, with or without accents, in Spanish or English."""
    members = names.__members__
    spellings = {**synonyms, **members, **{str(value): value for value in members.values()}}
    for spelling, value in spellings.items():
        if _plain(spelling) == _plain(typed):
            return value
    raise Refusal(f"Unknown {what} {typed!r}. Use one of: {', '.join(members.values())}.")


def _plain(name: str) -> str:
    return "".join(filter(str.isalpha, fold(name)))
