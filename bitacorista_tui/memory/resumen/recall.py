"""What an assistant is told: the resumen at the start, and reminders as things come up."""

from collections.abc import Collection

from bitacorista_tui.domain.errors import Refusal
from bitacorista_tui.domain.records import Entry
from bitacorista_tui.domain.text import count_tokens
from bitacorista_tui.domain.typing import TYPE_CHECKING, Any, NamedTuple
from bitacorista_tui.domain.vocabulary import PASSING_TIPOS, Ending, Estado, Kind, Voice
from bitacorista_tui.judge.relations.rulings import ruling_on
from bitacorista_tui.memory.resumen import sheet
from bitacorista_tui.memory.resumen.sheet import ResumenDraft, ResumenLine
from bitacorista_tui.memory.resumen.shortlist import Repeats, may_be_sent, shortlist
from bitacorista_tui.search.mentions import earlier_trouble, entries_about
from bitacorista_tui.system import settings
from bitacorista_tui.system.wording import t

if TYPE_CHECKING:
    from bitacorista_tui.memory.episodes.recap import Recap
    from bitacorista_tui.memory.facade import Memory
    from bitacorista_tui.memory.inbox import Pair

MOST_ENTRIES = 1000
SMALLEST_BUDGET = 40
SHORTEST_LINE, USUAL_LINE = 8, 75  # tokens
LEFT_OFF_SHARE = 0.2  # of the budget
FOCUS_HITS = 8
REMINDER_BUDGET = 300  # tokens
MOST_REMINDERS, MOST_QUOTED = 5, 4
WELL_INFORMED = 50  # lines sent to one conversation, after which it gets no more quotations
PROMPT_SAMPLE = 1000  # characters from each end of a long prompt
LEFT_OUT = "Left out for space: {}."


class Resumen(NamedTuple):
    text: str  # empty when there is nothing to say
    lines: list[ResumenLine]  # those that state an entry, in the order of the text
    left_off: list["Recap"]
    conflicts: list["Pair"]
    left_out: int  # confirmed entries that did not fit
    stale_count: int
    total_entries: int
    total_exchanges: int
    mode: str
    distances: dict[int, float]

    @property
    def entries(self) -> list[Entry]:
        return [line.entry for line in self.lines]

    @property
    def guesses(self) -> list[Entry]:
        return [line.entry for line in self.lines if not line.confirmed]

    @property
    def tokens(self) -> int:
        return count_tokens(self.text)

    def as_json(self) -> dict[str, Any]:
        return {
            "entries": [{**entry.as_json(), "distance": self.distances.get(entry.number)} for entry in self.entries],
            "contradicts": [{"source": pair.first.id, "target": pair.second.id} for pair in self.conflicts],
            "left_off": [recap.as_json() for recap in self.left_off],
            **{name: getattr(self, name) for name in ("stale_count", "total_entries", "total_exchanges", "mode")},
            "left_out": self.left_out,
            "tokens": self.tokens,
            "text": self.text,
        }


class Handout(NamedTuple):
    """Text for an assistant. A caller that passes `marks` back as `sent` is not given the same again."""

    text: str  # empty when there is nothing to say
    marks: list[str]  # ids and states, never words


class Recall:
    def __init__(self, memory: "Memory") -> None:
        self.memory = memory
        self.store = memory.store

    def resumen(
        self,
        query: str | list[float] | None = None,
        *,
        most: int | None = None,
        budget: int | None = None,
        keyword: bool = False,
        confirmed_only: bool | None = None,  # None follows the setting
        without: Collection[int] = (),  # entries that the reader already has
        conversation: str | None = None,  # the one that it is for, which is not where we left off
    ) -> Resumen:
        """Filled in this order: what is pinned, what bears on `query`, what is confirmed, the best of the rest."""
        from bitacorista_tui.memory.resumen import parts

        memory, now = self.memory, self.memory.clock()
        most, budget = self._limits(most, budget)
        confirmed_only = memory.settings.confirmed_only if confirmed_only is None else confirmed_only
        memory.refresh()
        draft, stats = self._draft(budget, most, without), memory.entries.stats()
        draft.room -= count_tokens(draft.say(LEFT_OUT, stats.entries)) + 1

        for entry in self.store.choices.pinned(now):
            if entry.confirmed or not (confirmed_only or entry.ending):
                draft.add(entry, always=True)
        found = self._focus(query, keyword) if query else {}
        focus = {entry: distance for entry, distance in found.items() if self._is_sendable(entry, confirmed_only)}
        for entry in focus:
            draft.add(entry, sheet.FOCUS)
        left_off = (
            [] if confirmed_only else parts.add_left_off(memory, draft, int(LEFT_OFF_SHARE * budget), conversation)
        )
        confirmed = parts.add_confirmed(memory, draft, most + len(without))
        conflicts = parts.add_conflicts(memory, draft)
        parts.add_tracks(memory, draft)

        shown = sum(line.confirmed and not line.entry.ending for line in draft.lines) + len(without)
        left_out = max(0, self.store.choices.count_confirmed() - shown) if draft.is_full else 0
        for entry in [] if confirmed_only or draft.is_full else shortlist(self.store, confirmed, now):
            draft.add(entry, hidden=entry.ending == Ending.DISMISSED)
            if draft.is_full:
                break
        text = "\n\n".join(filter(None, [draft.text, draft.say(LEFT_OUT, left_out) if left_out else ""]))
        mode = "semantic" if query and not keyword and not memory.search.notice else "classic"
        distances = {entry.number: distance for entry, distance in focus.items()}
        counts = left_out, memory.inbox.stale_count(), stats.entries, stats.exchanges
        return Resumen(text, draft.lines, left_off, conflicts, *counts, mode, distances)

    def briefing(
        self, prompt: str = "", *, ceiling: int, without: Collection[int] = (), conversation: str | None = None
    ) -> Handout:
        """The resumen for a conversation that begins, in at most `ceiling` tokens. It never loads the model."""
        budget = max(SMALLEST_BUDGET, min(ceiling, self.memory.settings.resumen_budget))
        query = prompt.strip() or None
        made = self.resumen(query, budget=budget, keyword=True, without=without, conversation=conversation)
        # What is ruled out is worth saying once more, at the moment that it comes up.
        marks = [_mark(line.entry) for line in made.lines if not (line.confirmed and line.entry.ruled_out)]
        return Handout(made.text, marks)

    def reminders(
        self,
        prompt: str,
        *,
        sent: Collection[str] = (),
        without: Collection[int] = (),
        conversation: str | None = None,
    ) -> Handout:
        """The entries that a prompt touches on, and the earlier conversation that it returns to. By keyword."""
        if len(prompt) > 2 * PROMPT_SAMPLE:
            prompt = f"{prompt[:PROMPT_SAMPLE]}\n{prompt[-PROMPT_SAMPLE:]}"
        found = entries_about(self.store, prompt, 3 * MOST_REMINDERS, self.memory.clock())
        draft = self._reminding(found, sent, without, conversation)
        marks = [_mark(line.entry) for line in draft.lines]
        earlier = None if self.memory.settings.confirmed_only else self._earlier(prompt, sent, conversation)
        if earlier and earlier.details():
            heading, *details = earlier.lines(self.memory.clock(), draft.language)
            if draft.add_text(
                sheet.EARLIER, "\n".join([f"{heading} {draft.say('[exchange {}]', earlier.first)}", *details])
            ):
                marks.append(_session_mark(earlier.session))
        return Handout(draft.text, marks)

    def digest(self, entries: list[Entry], budget: int) -> tuple[str, list[Entry]]:
        """These entries alone, worded as in the resumen, and those of them that fitted."""
        draft = self._draft(budget, MOST_ENTRIES, ())
        for entry in filter(None, map(self.current, entries)):
            draft.add(entry)
        return draft.text, [line.entry for line in draft.lines]

    def current(self, entry: Entry) -> Entry | None:
        """The entry if it is worth recalling, else what took its place."""
        seen = set()
        while entry.ending in (Ending.MERGED, Ending.REVIVED) and entry.successor and entry.number not in seen:
            seen.add(entry.number)
            entry = self._entry(entry.successor)
        stands = entry.ending is None and entry.estado != Estado.OBSOLETE and entry.tipo not in PASSING_TIPOS
        return entry if stands or (entry.ruled_out and entry.confirmed) else None

    def _entry(self, number: int) -> Entry:
        return self.store.entries.many([number])[number]

    def _draft(self, budget: int, most: int, without: Collection[int]) -> ResumenDraft:
        # With no locale to go by, the headings are those that scripts written for bitacorista expect.
        language = settings.language(self.memory.settings, default="es")
        draft = ResumenDraft(language, budget, most, lambda entry: ruling_on(entry, self._entry))
        draft.skip(self.store.entries.many(without).values() if without else ())
        return draft

    def _limits(self, most: int | None, budget: int | None) -> tuple[int, int]:
        if most is not None and not 1 <= most <= MOST_ENTRIES:
            raise Refusal(t("A resumen holds from 1 to {} entries, not {}.", MOST_ENTRIES, most))
        if budget is not None and budget < SMALLEST_BUDGET:
            raise Refusal(t("A budget of {} tokens holds nothing. Give at least {}.", budget, SMALLEST_BUDGET))
        budget = budget or max(self.memory.settings.resumen_budget, USUAL_LINE * (most or 0))
        return most or min(MOST_ENTRIES, 1 + budget // SHORTEST_LINE), budget

    def _is_sendable(self, entry: Entry, confirmed_only: bool) -> bool:
        return entry.confirmed or (not confirmed_only and may_be_sent(self.store, entry))

    def _focus(self, query: str | list[float], keyword: bool) -> dict[Entry, float]:
        """The entries that bear on the query, each with its distance from it."""
        search = self.memory.search
        if isinstance(query, str):
            hits = search.find(query, FOCUS_HITS, kinds=[Kind.ENTRY], keyword=keyword)
            found = [(hit.entry, hit.distance) for hit in hits if hit.entry and not hit.weak]
        else:
            found = [(entry, 1 - cosine) for entry, cosine in search.nearest(query, FOCUS_HITS)]
        return {current: round(distance, 4) for entry, distance in found if (current := self.current(entry))}

    def _earlier(self, prompt: str, sent: Collection[str], conversation: str | None) -> "Recap | None":
        """How the problem in the prompt ended when another conversation raised it."""
        for n in earlier_trouble(self.store, prompt):
            if not (exchange := self.store.exchanges.get(n)) or exchange.rewound or exchange.voice != Voice.OWN:
                continue
            if not self._is_part_of(session := exchange.session, conversation):
                return None if _session_mark(session) in sent else self.memory.episodes.recap(session, n)
        return None

    def _reminding(
        self, found: list[Entry], sent: Collection[str], without: Collection[int], conversation: str | None
    ) -> ResumenDraft:
        """Confirmed bans first, then in the order given. Quotations are rationed, and come from other conversations."""
        draft, said = self._draft(REMINDER_BUDGET, MOST_REMINDERS, without), Repeats([])
        quotations = MOST_QUOTED if len(sent) < WELL_INFORMED else 0
        current = dict.fromkeys(filter(None, map(self.current, found)))
        for entry in sorted(current, key=lambda entry: not (entry.confirmed and entry.ruled_out)):
            if draft.is_full or not (said.is_new(entry) or entry.confirmed):
                continue
            if entry.is_local_guess:
                quotations -= 1
                if quotations < 0 or self._is_part_of(entry.session, conversation):
                    continue
            if _mark(entry) not in sent and self._is_sendable(entry, self.memory.settings.confirmed_only):
                draft.add(entry)
        return draft

    def _is_part_of(self, session: int | None, conversation: str | None) -> bool:
        found = session and conversation and self.store.sessions.get(session)
        return bool(found and found.conversation == conversation)


def _mark(entry: Entry) -> str:
    """An entry whose state has changed is news again."""
    return f"{entry.id}:{entry.estado}:{entry.ruled_out}"


def _session_mark(session: int) -> str:
    return f"session:{session}"
