"""Which entries of two memories are the same one, and which the other memory has deleted."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from bitacorista_tui.domain.vocabulary import Origin
from bitacorista_tui.store.dump import Row

VARIANT = "variant:"  # starts the uid of an entry that holds one side of a disagreement


class Side(NamedTuple):
    """Exchanges go by this memory's numbers on both sides."""

    entries: list[Row]
    citations: dict[int, list[Row]]  # by entry
    deleted: set[str]  # uids
    buried: set[tuple[int, str]]  # exchanges, with a type of entry that was deleted from each

    def sayings(self, entry: Row) -> list[tuple[int, str, str]]:
        """Where it was read from, if reading the same conversation would give it again."""
        is_made = entry["uid"].startswith(VARIANT) or (entry["why"] or "").startswith("merged from")
        cited = [(row["exchange"], row["tipo"], row["quote"]) for row in self.citations.get(entry["id"], ())]
        first = [(entry["exchange"], entry["tipo"], entry["contexto"])] if entry["exchange"] else []
        return [] if is_made else sorted(cited, key=lambda saying: saying[0] != entry["exchange"]) or first

    def has_deleted(self, entry: Row, other: "Side") -> bool:
        """For an entry of the other side that has no twin here."""
        places = [saying[:2] for saying in other.sayings(entry)] if entry["origin"] != Origin.PERSON else []
        if entry["uid"] in self.deleted or not places:
            return entry["uid"] in self.deleted
        # If the other side knows of that deletion and still has the entry, it may have been said again since.
        return self.buried.issuperset(places if places[0] in other.buried else places[:1])


def twins(ours: Side, theirs: Side) -> dict[int, int]:
    """Their entry's id to ours. Two machines that read the same words made the same entry, under different uids."""
    by_uid = {entry["uid"]: entry["id"] for entry in ours.entries}
    pairs = {entry["id"]: by_uid[entry["uid"]] for entry in theirs.entries if entry["uid"] in by_uid}
    deleted, buried = ours.deleted | theirs.deleted, ours.buried | theirs.buried

    def unpaired(side: Side, paired: set[int], detail: Callable[[Row], object]) -> Iterator[tuple[object, int]]:
        for entry in (entry for entry in side.entries if entry["id"] not in paired and entry["uid"] not in deleted):
            # Words alone cannot tell two entries of one sentence apart, once one of them has been deleted.
            sayings = (saying for saying in side.sayings(entry) if detail(entry) or saying[:2] not in buried)
            yield from (((saying, detail(entry)), entry["id"]) for saying in sayings)

    details: list[Callable[[Row], object]] = [
        lambda entry: (entry["resumen"], entry["subject"]),
        lambda entry: entry["subject"],
        lambda entry: None,
    ]
    for detail in details:
        taken = set(pairs.values())
        waiting: dict[object, list[int]] = {}
        for sign, id in unpaired(ours, taken, detail):
            waiting.setdefault(sign, []).append(id)
        for sign, id in list(unpaired(theirs, set(pairs), detail)):
            if id not in pairs and (twin := next((ours for ours in waiting.get(sign, ()) if ours not in taken), None)):
                pairs[id] = twin
                taken.add(twin)
    return pairs
