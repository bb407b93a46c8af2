"""The one search behind every front end, over entries, exchanges and episodes."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.vocabulary import KINDS, Kind
from bitacorista_tui.search.embedder import Progress, Stop
from bitacorista_tui.search.indexing import Indexer
from bitacorista_tui.search.searchable import Searchable

if TYPE_CHECKING:
    from bitacorista_tui.search.hits import Hit


class Status(NamedTuple):
    model: str
    ready: bool
    download_bytes: int
    waiting: int  # entries, exchanges and episodes with no vector from this model yet
    problem: str | None  # why the model failed when it was last used


class Search:
    def __init__(self, memory: Searchable) -> None:
        self.memory = memory
        self.notice: str | None = None  # why the last search was by keyword only, or partly so
        self._indexer = Indexer(memory)

    def find(
        self,
        query: str,
        k: int = 10,
        *,
        kinds: Sequence[str] | None = None,
        tipo: str | None = None,
        estado: str | None = None,
        tag: str | None = None,
        session: int | None = None,
        speaker: str | None = None,
        since: float | None = None,
        until: float | None = None,
        file: str | None = None,
        keyword: bool = False,
        catch_up: bool = True,  # whether a small backlog is embedded first
    ) -> "list[Hit]":
        """Best first. `speaker` is "user", "assistant" or a name that opens messages. `keyword` skips the model.

        With `file`, only where that file was changed; the query may then be empty.
        """
        from bitacorista_tui.search.finding import HitFinder, filters_of, paths_meant, scope_of  # slow to import

        filters = filters_of(tipo, estado, tag, session, since, until)
        if file:
            changed = self.memory.store.candidates.changed_paths()
            filters = filters._replace(paths=paths_meant(file, changed, self.memory.folder))
        scope = scope_of(kinds, filters, speaker)
        hits, self.notice = HitFinder(self.memory, self._indexer).find(query, k, scope, keyword, catch_up)
        return hits

    def nearest(self, to: int | Sequence[float], k: int = 5) -> list[tuple[Entry, float]]:
        """The entries nearest in meaning to an entry or a vector, with their cosines."""
        self.catch_up()
        return self._indexer.nearest(to, k)

    def embed(self, text: str) -> list[float] | None:
        """None when there is no working model."""
        try:
            return [float(value) for value in self._indexer.embed([text])[0]]
        except Refusal:
            return None

    def vector(self, number: int) -> list[float] | None:
        """An entry's, if it has one yet."""
        return self._indexer.vector(number)

    def remember(self, number: int, vector: Sequence[float]) -> None:
        """Takes an entry's vector from a caller who ran the model in use."""
        self._indexer.remember(number, vector)

    @property
    def is_ready(self) -> bool:
        """Whether there is a working model."""
        return self._indexer.embedder.installed() and not self._indexer.problem

    def status(self) -> Status:
        indexer, model = self._indexer, self._indexer.embedder
        return Status(model.name, self.is_ready, model.download_bytes, indexer.count_waiting(), indexer.problem)

    def model_problem(self) -> str | None:
        """Checks the model thoroughly, and says what is wrong with it."""
        try:
            self._indexer.embedder.check()
        except Refusal as refusal:
            return str(refusal)
        return None

    def fetch_model(self, progress: Progress | None = None, stop: Stop | None = None) -> None:
        """Downloads the model, or replaces a damaged one. Progress is in bytes."""
        self._indexer.embedder.install(progress or _unwatched, stop or _never)
        self._indexer.problem = None

    def index(self, progress: Progress | None = None, stop: Stop | None = None, background: bool = False) -> int:
        """Embeds what is waiting, and counts it. It never downloads. In the `background` it takes one core."""
        self.memory.episodes.catch_up()
        return self._indexer.run(KINDS, progress or _unwatched, stop or _never, background)

    def index_entries(self, stop: Stop) -> None:
        """Embeds the entries that are waiting, however many."""
        self._indexer.run([Kind.ENTRY], _unwatched, stop, background=False)

    def catch_up(self) -> None:
        """Embeds new entries if there are few, and never waits long for the model or a lock."""
        self._indexer.catch_up([Kind.ENTRY])

    def rebuild(self, progress: Progress | None = None) -> None:
        """Writes the keyword index again from the text, and queues everything for embedding."""
        store = self.memory.store
        with store.write():
            store.vectors.clear()
            store.keywords.rebuild(progress or _unwatched)


def _unwatched(done: int, total: int) -> None:
    pass


def _never() -> bool:
    return False
