"""Fill one slot from its authors in turn."""

import hashlib
import heapq
import math
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence

from corpora.sampling.results import AuthorShare, LeftOut, Shortfall, SlotSample, describe
from corpora.sampling.rules import Candidate, Rules
from corpora.slots import Slot
from corpora.statistics import author_name


def in_order(left_out: Counter[LeftOut]) -> dict[LeftOut, int]:
    return {reason: left_out[reason] for reason in LeftOut if left_out[reason]}


def by_year(poem: Candidate) -> float:
    return math.inf if poem.year is None else poem.year


def _lot(*parts: object) -> bytes:
    """A place in a random order that does not depend on the other poems, or on the version of Python."""
    return hashlib.blake2b("\n".join(map(str, parts)).encode(errors="replace"), digest_size=8).digest()


class SlotDraw:
    """One slot while it is drawn. `taken` counts each author's poems over all slots."""

    def __init__(self, slot: Slot | None, value: str, rules: Rules, taken: Counter[str | None]) -> None:
        self.slot, self.value, self.rules, self.taken = slot, value, rules, taken
        self.pool: dict[str | None, list[Candidate]] = defaultdict(list)
        self.left_out = Counter[LeftOut]()
        self.drawn: list[Candidate] = []
        self.stanzas = 0
        # Each author in turn: the poems not yet tried, and how many the next turn takes.
        self.turns: deque[tuple[str | None, deque[Candidate], int]] = deque()

    def shuffle(self, seed: int) -> None:
        place = [self.slot.start if self.slot else "", *([self.value] if self.value else [])]
        for author in sorted(self.pool, key=lambda author: _lot(seed, *place, author)):
            poems = self.pool.pop(author)
            if len(poems) < self.rules.min_per_author:
                self.left_out[LeftOut.BELOW_FLOOR] += len(poems)
            else:
                self.pool[author] = sorted(poems, key=lambda poem: _lot(seed, poem.fingerprint))
                self.turns.append((author, deque(self.pool[author]), max(1, self.rules.min_per_author)))

    def take_turn(self) -> bool:
        """Draw from the next author who can still give. False once the slot is done."""
        while self.turns and self.stanzas < self.rules.stanzas:
            author, queue, wanted = self.turns.popleft()
            if self._within_cap(self.taken[author] + wanted) and (poems := self._next(queue, wanted)):
                self.drawn += poems
                self.stanzas += _stanzas(poems)
                self.taken[author] += wanted
                self.turns.append((author, queue, 1))
                return True
        return False

    def _within_cap(self, poems: int) -> bool:
        return self.rules.max_per_author is None or poems <= self.rules.max_per_author

    def _next(self, queue: deque[Candidate], wanted: int) -> list[Candidate]:
        """The next poems that fit the slot, or none if there are not as many as wanted."""
        poems, room = list[Candidate](), self.rules.most - self.stanzas
        if wanted > 1 and sum(heapq.nsmallest(wanted, (poem.stanzas for poem in queue))) > room:
            return []
        while queue and len(poems) < wanted:
            poem = queue.popleft()
            still_needed = heapq.nsmallest(wanted - len(poems) - 1, (later.stanzas for later in queue))
            if poem.stanzas + sum(still_needed) <= room:
                poems.append(poem)
                room -= poem.stanzas
        return poems if len(poems) == wanted else []

    def refit(self) -> None:
        """Where the turns ended short because no poem fits the gap, give some back to make room for others."""
        if self.stanzas >= self.rules.fewest:
            return
        drawn = {poem.fingerprint for poem in self.drawn}
        rest = [
            poem
            for author, poems in self.pool.items()
            if self._within_cap(self.taken[author] + 1)
            for poem in poems
            if poem.fingerprint not in drawn
        ]
        chosen = _fit(self.drawn + rest, self.rules.fewest, self.rules.most) if rest else []
        change = _authors(chosen)
        if not chosen or min(change.values()) < self.rules.min_per_author:
            return
        change.subtract(_authors(self.drawn))
        if all(self._within_cap(self.taken[author] + more) for author, more in change.items()):
            self.taken.update(change)
            self.drawn, self.stanzas = chosen, _stanzas(chosen)

    def result(self) -> SlotSample:
        drawn = defaultdict(list)
        for poem in self.drawn:
            drawn[author_name(poem.author)].append(poem)
        shares = [
            AuthorShare(name, len(drawn[name]), _stanzas(drawn[name]), len(own)) for name, own in self.pool.items()
        ]
        shares.sort(key=lambda share: (-share.stanzas, share.author or ""))
        ordered = sorted(self.drawn, key=lambda poem: (by_year(poem), poem.author or "", poem.key))
        keys = [poem.key for poem in ordered]
        available, left_out = sum(map(_stanzas, self.pool.values())), in_order(self.left_out)
        shortfall, message = self._shortfall(available) if self.stanzas < self.rules.fewest else (None, "")
        if shortfall and left_out:
            message += f" Poems left out: {describe(left_out)}."
        return SlotSample(self.slot, keys, self.stanzas, available, shares, left_out, shortfall, message, self.value)

    def _shortfall(self, available: int) -> tuple[Shortfall, str]:
        fewest, most = self.rules.fewest, self.rules.most
        if not available and not self.left_out:
            return Shortfall.NO_POEMS, f"There are no poems {'with this value ' if self.value else ''}from these years."
        if available < fewest:
            return Shortfall.TOO_FEW, f"Its usable poems have {available:,} of the {fewest:,} stanzas needed."
        if _fit([poem for poems in self.pool.values() for poem in poems], fewest, most):
            cause = f"The draw reached {self.stanzas:,} of the {fewest:,} stanzas needed"
            return Shortfall.AUTHOR_LIMITS, f"{cause} within the limits on poems per author."
        return Shortfall.NO_FIT, f"No choice of whole poems has from {fewest:,} to {most:,} stanzas."


def _stanzas(poems: Iterable[Candidate]) -> int:
    return sum(poem.stanzas for poem in poems)


def _authors(poems: Iterable[Candidate]) -> Counter[str | None]:
    return Counter(author_name(poem.author) for poem in poems)


def _fit(poems: Sequence[Candidate], fewest: int, most: int) -> list[Candidate]:
    """Poems with a total in the range, the earlier ones where possible; or none if no such choice exists."""
    # Bit t of `reach[i]` says that from a total of t, the poems from i on can reach the range.
    reach = [(1 << most + 1) - (1 << fewest)]
    for poem in reversed(poems):
        wider = reach[-1] | reach[-1] >> poem.stanzas
        reach.append(reach[-1] if wider == reach[-1] else wider)
    chosen, total = [], 0
    for poem, later in zip(poems, reversed(reach[:-1]), strict=True):
        if later >> total + poem.stanzas & 1:
            chosen.append(poem)
            total += poem.stanzas
    return chosen
