"""What the catalogue knows and the model does not: that Postgres is PostgreSQL, and that Vue is a framework."""

from bitacorista_tui.language import terms as words
from bitacorista_tui.language.aliases.catalogue import catalogue, stems_of
from bitacorista_tui.language.aliases.keys import names_in
from bitacorista_tui.search.query import Query


def with_synonyms(query: Query) -> Query:
    """Each loose word also finds the other names of what it names, in either language."""
    known, stems = catalogue(), list(stems_of(query.text))
    synonyms = {
        stem: tuple(tuple(words.split(name)) for name in known.names_of(term) if len(name) > 1)
        for term, start, stop in known.spans(stems)
        for stem in stems[start:stop]
    }
    terms = [
        term if term.required else term._replace(synonyms=synonyms.get("".join(stems_of(" ".join(term.words))), ()))
        for term in query.terms
    ]
    return query._replace(terms=terms)


def roles_in(summary: str) -> str | None:
    """The known tools in it, with what they are for: "Vue: frontend framework" for "We chose Vue"."""
    tools = catalogue().tools
    named = [name for name in names_in(summary, opening=True) if name in tools]
    roles = {f"{name.replace('_', ' ').title()}: {role.names[0]}" for name in named for role in tools[name]}
    return ". ".join(sorted(roles)) or None
