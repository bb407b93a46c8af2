"""The English for stored names, where it is not the name itself."""

from bitacorista_tui.domain.vocabulary import Ending, Estado, Link, Origin, Tipo

# Types and states are stored in Spanish, so it is their English that has to be looked up.
STORED_IN_SPANISH: dict[str, str] = {
    **{tipo: tipo.name.lower().replace("_", " ") for tipo in Tipo},
    Estado.FIRM: "confirmed",
    Estado.INFERRED: "unconfirmed",
    Estado.DISCARDED: "ruled out",
    Estado.OBSOLETE: "obsolete",
}
NAMES: dict[str, str] = {
    Link.SUPERSEDES: "replaces",
    Link.MERGES: "merges",
    Link.INSTEAD_OF: "instead of",
    Link.SUPPORTS: "supports",
    Link.CONTRADICTS: "contradicts",
    Link.SIMILAR: "similar to",
    Link.RELATED: "related to",
    Ending.REVIVED: "brought back",
    Ending.DEPRECATED: "no longer true",
    Origin.PERSON: "you",
    Origin.DETECTOR: "the detector",
    Origin.AGENT: "an agent",
    Origin.LLM: "the LLM",
    Origin.TRACK: "a track",
    Origin.IMPORT: "an import",
    Origin.EVERYWHERE: "another project",
    Origin.INSTRUCTIONS: "a rules file",
}
