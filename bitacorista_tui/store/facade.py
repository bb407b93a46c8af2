"""The only SQL. A `Store` is one SQLite file; each of its parts looks after a few tables."""

from __future__ import annotations

from bitacorista_tui.domain.typing import TYPE_CHECKING
from bitacorista_tui.store.database import Database
from bitacorista_tui.system.parts import part

if TYPE_CHECKING:
    from bitacorista_tui.store.alerts import Alerts
    from bitacorista_tui.store.candidates import Candidates
    from bitacorista_tui.store.choices import Choices
    from bitacorista_tui.store.distilled import Distilled
    from bitacorista_tui.store.edges import Edges
    from bitacorista_tui.store.entries import EntryTable
    from bitacorista_tui.store.episodes import EpisodeTable
    from bitacorista_tui.store.exchanges import Exchanges
    from bitacorista_tui.store.journal import Journal
    from bitacorista_tui.store.keywords import Keywords
    from bitacorista_tui.store.phrases import Phrases
    from bitacorista_tui.store.sessions import SessionTable
    from bitacorista_tui.store.sources import Sources
    from bitacorista_tui.store.subjects import Subjects
    from bitacorista_tui.store.tracks import TrackTable
    from bitacorista_tui.store.vectors import Vectors


class Store(Database):
    sessions: SessionTable = part(".sessions", "SessionTable")
    exchanges: Exchanges = part(".exchanges", "Exchanges")
    entries: EntryTable = part(".entries", "EntryTable")
    edges: Edges = part(".edges", "Edges")
    journal: Journal = part(".journal", "Journal")
    subjects: Subjects = part(".subjects", "Subjects")
    phrases: Phrases = part(".phrases", "Phrases")
    alerts: Alerts = part(".alerts", "Alerts")
    keywords: Keywords = part(".keywords", "Keywords")
    vectors: Vectors = part(".vectors", "Vectors")
    candidates: Candidates = part(".candidates", "Candidates")
    choices: Choices = part(".choices", "Choices")
    sources: Sources = part(".sources", "Sources")
    episodes: EpisodeTable = part(".episodes", "EpisodeTable")
    distilled: Distilled = part(".distilled", "Distilled")
    tracks: TrackTable = part(".tracks", "TrackTable")
