"""What goes on by itself for one memory: following transcripts, taking them in, fetching the model and indexing.

Threads only set attributes here. The app looks at them on its next tick.
"""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from bitacorista_tui.console.host import Host
from bitacorista_tui.console.offers import Offers
from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.memory.distil.background import keep_up_soon
from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.system.wording import counted, t

if TYPE_CHECKING:
    from bitacorista_tui.console.jobs import Job
    from bitacorista_tui.memory.distil.reports import Outcome
    from bitacorista_tui.search.facade import Status
    from bitacorista_tui.sources.files import Found

REFRESH_EVERY, OFFERS_EVERY, TIDY_EVERY = 5, 60, 600  # seconds
INDEX_AFTER = 0.7  # seconds without a change, so that one run serves a burst of them
FEW_TO_INDEX = 50  # items, which take too little time to need a progress bar


class Background:
    def __init__(self, host: Host, *, is_example: bool = False) -> None:
        self.host, self.memory, self.is_example = host, host.memory, is_example
        self.offers = Offers(self.memory)
        self.alerts_from = 0  # the first exchange whose alerts are news: neither imported nor seen
        self.jobs: list[Job] = []
        self.unread: list[Found] = []  # transcripts that wait to be taken in
        self.client: str | None = None  # the one that wrote last
        self.download_bytes = 0
        self._following: threading.Event | None = None  # set to stop
        self._warnings: deque[str] = deque()
        self._may_index = self._is_closed = False
        self._version = self._offered_at = host.version
        self._quiet: float | None = None  # seconds since the last change; None once that has been indexed
        self._elapsed, self._tidy_at = 0.0, 1.0

    @property
    def is_following(self) -> bool:
        return self._following is not None and not self._following.is_set()

    @property
    def shown_job(self) -> Job | None:
        """What the person started comes before what runs by itself."""
        running = sorted((job for job in self.jobs if not job.stopped), key=lambda job: job.name in ("fetch", "index"))
        return next((job for job in running if job.name not in ("index", "tidy") or job.total > FEW_TO_INDEX), None)

    @property
    def is_importing(self) -> bool:
        return any(job.name in ("take", "import") for job in self.jobs)

    @property
    def _is_busy(self) -> bool:
        return any(job.name not in ("fetch", "distil") for job in self.jobs)

    def start(self) -> None:
        """Call it after the first paint: all of this imports a great deal."""

        def looked(is_ours: bool) -> None:
            self.look_for_offers()
            if is_ours:
                self.follow()

        self._may_index = True
        self.host.spawn(self._look_around, looked)
        self.host.spawn(lambda: self.memory.search.status(), self._prepare_search)

    def close(self) -> None:
        self._may_index, self._is_closed = False, True
        self.unfollow()
        for job in self.jobs:
            job.stop()

    def look_for_offers(self) -> None:
        def looked(_: None) -> None:
            for job in self.jobs:
                self.offers.withdraw(job.name)

        if not self.is_example:
            self.host.spawn(lambda: self.offers.look(len(self.unread)), looked)

    def tick(self, seconds: float) -> None:
        while self._warnings:
            self.host.say(self._warnings.popleft(), "warning")
        self._elapsed += seconds
        if self._version != self.host.version:
            self._version, self._quiet = self.host.version, 0
        if self._elapsed % OFFERS_EVERY < seconds and self._offered_at != self._version and not self._is_busy:
            self._offered_at = self._version
            self.look_for_offers()
        if self._elapsed % REFRESH_EVERY < seconds:
            self.host.spawn(self.memory.refresh)
        if self._elapsed >= self._tidy_at and not self._is_busy and self.memory.exists:
            self._tidy_at = self._elapsed + TIDY_EVERY
            self._run("tidy", failed=lambda refusal: None)  # the next run does what this one could not
            keep_up_soon(self.memory)
        if self._quiet is not None:
            self._quiet += seconds
            if self._quiet >= INDEX_AFTER and self._may_index and not self._is_busy:
                self._quiet = None
                self.host.spawn(lambda: self.memory.search.status(), self._index)

    def follow(self) -> None:
        if not (self.is_following or self._is_closed):  # once closed, nothing would stop it, and quitting would hang
            self._following = stop = threading.Event()
            self.host.spawn(lambda: self._follow(stop), group="follow")

    def unfollow(self) -> None:
        if self._following:
            self._following.set()

    def take(self) -> None:
        def taken(report: dict[str, Any]) -> None:
            self.unread = []
            self.follow()
            self._announce(report)

        self._run("take", taken)

    def trust(self) -> None:
        """Only the transcripts that were offered, whatever has arrived since."""
        self._run("trust", lambda _: self._imported(t("Trusted. They now count as your words.")), self.offers.untrusted)

    def rescan(self) -> None:
        message = t("Noted: {}. Withdrawn: {}. Undo takes it all back.")
        self._run("rescan", lambda counts: self.host.say(message.format(*counts)))

    def distil(self) -> None:
        self._run("distil", self.announce_distilled)

    def announce_distilled(self, outcome: Outcome) -> None:
        self.look_for_offers()
        self.host.catch_up(with_others=True)
        self.host.say(" ".join(outcome.lines()))
        if outcome.failure:
            self.host.report(Refusal(outcome.failure))

    def ingest(self, path: str) -> None:
        self._run("import", self._announce, path)

    def ingest_text(self, text: str, then: Callable[[], object]) -> None:
        def taken(report: dict[str, Any]) -> None:
            then()
            self._announce(report)

        self._run("paste", taken, text)

    def fetch_model(self, *, asked: bool = True) -> None:
        def fetched(_: object) -> None:
            self._may_index, self._quiet = True, INDEX_AFTER
            self.host.say(t("The model is ready: search now goes by meaning too."))

        # Being offline is no error unless the person asked. The search pane says that it goes by keyword.
        self._run("fetch", fetched, failed=None if asked else lambda refusal: None)

    def stop(self, job: Job) -> None:
        job.stop()
        if job.name == "index":
            self._may_index = False

    def _run(
        self,
        name: str,
        then: Callable[[Any], object] | None = None,
        argument: object = None,
        failed: Callable[[Refusal], object] | None = None,
    ) -> None:
        """The same work is not started twice."""
        from bitacorista_tui.console.jobs import DistilJob, Job

        def work() -> Any:
            try:
                return job.run()
            except (Refusal, OSError) as failure:
                return Refusal(str(failure))

        def ended(result: Any) -> None:
            self.jobs.remove(job)
            self.host.catch_up(with_others=True)
            if isinstance(result, Refusal):
                (failed or self.host.report)(result)
            elif then and not job.stopped:
                then(result)
            if name not in ("index", "tidy"):
                self.look_for_offers()

        if any((job.name, job.argument) == (name, argument) for job in self.jobs):
            return
        self.offers.withdraw(name)
        self.jobs.append(job := (DistilJob if name == "distil" else Job)(self.memory, name, argument))
        self.host.spawn(work, ended, group="download" if name == "fetch" else "work")

    def _look_around(self) -> bool:
        """True if this is the memory that the project's conversations belong in."""
        found = self.memory.capture.discover()
        self.unread = self.memory.capture.discover(unread=True) if found else []
        self.client = found[-1].client if found else None
        return self.memory.folder is not None or Memory.find(unattended=True).path == self.memory.path

    def _follow(self, stop: threading.Event) -> None:
        try:
            for report in self.memory.capture.follow(stop, history=False):
                self._warnings.extend(report.refused[:1])
                if report.latest and (exchange := report.latest[-1].exchange):
                    self.client = self.memory.sessions.get(exchange.session).client
                if report.untrusted:
                    self.offers.look(len(self.unread))
                if self.unread:
                    self.unread = self.memory.capture.discover(unread=True)
        finally:
            stop.set()

    def _prepare_search(self, status: Status) -> None:
        self.download_bytes = status.download_bytes
        if not status.ready and self.memory.settings.download_model:
            self.fetch_model(asked=False)
        self._index(status)

    def _index(self, status: Status) -> None:
        def failed(refusal: Refusal) -> None:
            self._may_index = False
            self.host.say(str(refusal), "warning")

        if status.ready and status.waiting and self._may_index and not self._is_busy:
            self._run("index", failed=failed)

    def _imported(self, message: str) -> None:
        self.pass_over_alerts()
        self.host.say(message)

    def pass_over_alerts(self) -> None:
        """Those raised so far no longer count in the header."""
        self.alerts_from = 1 + max((exchange.n for exchange in self.memory.log.before(limit=1)), default=0)

    def _announce(self, report: dict[str, Any]) -> None:
        counts = counted(report["added"], "exchange", "exchanges"), counted(report["entries"], "entry", "entries")
        sentences = [t("Took in {}, with {}.", *counts) if report["added"] else t("There was nothing new to take in.")]
        if report["unreadable"]:
            sentences.append(t("Records that could not be read: {}.", report["unreadable"]))
        self._imported(" ".join([*sentences, *report["warnings"][:1]]))
        if report["refused"]:
            self.host.report(Refusal("\n".join(report["refused"])))
