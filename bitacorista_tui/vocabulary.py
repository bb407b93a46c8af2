"""The names of entry types, states and edges, as stored and printed, and how typed ones are understood."""

from bitacorista_tui.errors import Refusal
from bitacorista_tui.text import fold

# How we know our own writing when it comes back: around a resumen in a file, and as the first key of a JSON export.
BEGIN, END = "<!-- bitacorista:begin -->", "<!-- bitacorista:end -->"
EXPORT_MARKER = "bitacorista_export"


class Tipo:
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


class Estado:
    FIRM = "FIRME"
    INFERRED = "INFERIDO"
    DISCARDED = "DESCARTADO"
    OBSOLETE = "OBSOLETO"


class Link:
    """Edge types. Each reads "source LINK target"."""

    SUPERSEDES = "SUPERSEDES"
    MERGES = "MERGES"
    INSTEAD_OF = "INSTEAD_OF"
    SUPPORTS = "SUPPORTS"
    CONTRADICTS = "CONTRADICTS"
    SIMILAR = "INFERRED"
    RELATED = "EXTRACTED"


class Ending:
    """Why an entry is OBSOLETO. Only a REPLACED decision is ruled out."""

    REPLACED = "replaced"
    REVIVED = "revived"  # it was ruled out, and a later entry brought its subject back
    MERGED = "merged"
    DEPRECATED = "deprecated"  # no longer true, with nothing in its place
    DISMISSED = "dismissed"  # the detector was wrong
    FORGOTTEN = "forgotten"  # an agent asked to forget it
    EXPIRED = "expired"


class Kind:
    """What can be searched for."""

    ENTRY = "entry"
    EXCHANGE = "exchange"
    EPISODE = "episode"


class Origin:
    """Who made an entry or a change."""

    PERSON = "person"
    DETECTOR = "detector"
    AGENT = "agent"
    LLM = "llm"
    TRACK = "track"
    IMPORT = "import"


def _members(names: type) -> dict[str, str]:
    return {name: value for name, value in vars(names).items() if name.isupper()}


TIPOS = tuple(_members(Tipo).values())
ESTADOS = tuple(_members(Estado).values())
KINDS = tuple(_members(Kind).values())
LINKS = tuple(_members(Link).values())

# What a person would want the assistant to still know forty messages later.
CORE_TIPOS = (Tipo.DECISION, Tipo.DISCARD, Tipo.PREFERENCE, Tipo.CORRECTION)
# Kept for search, but never up for review or in the resumen.
PASSING_TIPOS = (Tipo.QUESTION, Tipo.TOPIC_CHANGE)
# Entries that ended so are left out of lists, search and recall until they are restored.
HIDDEN_ENDINGS = (Ending.DISMISSED, Ending.FORGOTTEN, Ending.EXPIRED)
# What people, and other memory tools, call a kind of fact.
_OTHER_KINDS = {
    **dict.fromkeys(("fact", "hecho", "constraint", "profile"), Tipo.PREMISE),
    **dict.fromkeys(("note", "nota", "task", "tarea"), Tipo.IDEA),
    **dict.fromkeys(("rule", "regla", "style", "pattern", "tech preference"), Tipo.PREFERENCE),
}


def parse_tipo(typed: str) -> str:
    return _parse(typed, "type", Tipo, **_OTHER_KINDS)


def parse_estado(typed: str) -> str:
    return _parse(typed, "state", Estado, CONFIRMED=Estado.FIRM, PENDING=Estado.INFERRED, REJECTED=Estado.DISCARDED)


def parse_link(typed: str) -> str:
    return _parse(typed, "edge type", Link)


def _parse(typed: str, what: str, names: type, **synonyms: str) -> str:
    """Accepts any case, with or without accents, in Spanish or English."""
    members = _members(names)
    spellings = {**synonyms, **members, **{value: value for value in members.values()}}
    for spelling, value in spellings.items():
        if _plain(spelling) == _plain(typed):
            return value
    raise Refusal(f"Unknown {what} {typed!r}. Use one of: {', '.join(members.values())}.")


def _plain(name: str) -> str:
    return "".join(filter(str.isalpha, fold(name)))
