"""Decide which printed lines make one verse, and which hold two."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from statistics import median

import regex

from corpora.verse.broken import is_cut, rejoin
from corpora.verse.scheme import Scheme
from corpora.verse.sounds import rhymes, syllables
from corpora.verse.words import end_word

# So many printed lines become these verses.
Step = tuple[int, list[str]]

_BEAM = 12
_LONGEST_SEARCHED = 400
_CLEAR = 1.5
_CAPITAL = regex.compile(r"\P{L}*\p{Lu}")
_VERSE_START = regex.compile(r"(?<=\S) (?=[(„“\"'‚»]*\p{Lu})|(?<=[,.;:!?/]) (?=\p{L})")


def _is_open(line: str) -> bool:
    return line[-1:].isalpha() or line.endswith(("\u0364", "’", "'"))


def evident(lines: Sequence[str]) -> list[Step]:
    """Only the joins that are beyond doubt without a scheme, since a short line can be a verse."""
    capitals = sum(bool(_CAPITAL.match(line)) for line in lines)
    small_and_long = sum(
        not _CAPITAL.match(line) and (i == 0 or len(line) > 0.8 * len(lines[i - 1])) for i, line in enumerate(lines)
    )
    capitalised = capitals >= 2 and small_and_long * 10 <= capitals
    plan: list[Step] = []
    for i, line in enumerate(lines):
        if i and len(line) < len(lines[i - 1]) and _turns_over(lines, i, capitalised=capitalised):
            count, (verse,) = plan.pop()
            plan.append((count + 1, [rejoin(verse, line)]))
        else:
            plan.append((1, [line]))
    return plan


def _turns_over(lines: Sequence[str], i: int, *, capitalised: bool) -> bool:
    head, tail = lines[i - 1], lines[i]
    small, short = tail[:1].islower(), len(tail) < 0.45 * len(head) and len(head) >= 25
    if small and is_cut(head):
        return short or capitalised
    if not small and (not short or len(tail.split()) > 2 or not (_is_open(head) or is_cut(head))):
        return False
    others = [line for n, line in enumerate(lines[max(i - 8, 0) : i + 8], max(i - 8, 0)) if n not in (i - 1, i)]
    # A line that rhymes is most likely whole.
    if (
        not is_cut(head)
        and (len(end_word(head)) > 3 or not small)
        and any(rhymes(end_word(head), end_word(line)) for line in others)
    ):
        return False
    if small:
        return capitalised and (len(head) >= 58 or (short and len(head) >= 30 and not head.endswith(tuple(".!?"))))
    # The joined verse rhymes with one of its own length.
    length = syllables(head + " " + tail)
    partners = [line for line in others if rhymes(end_word(tail), end_word(line))]
    return any(syllables(line) == length for line in partners) and not rhymes(end_word(head), end_word(tail))


@dataclass(frozen=True, slots=True)
class _Path:
    """A reading of the first lines. `doubts` indexes verses whose repair only a rhyme can bear out."""

    score: float = 0
    steps: tuple[Step, ...] = ()
    verses: tuple[str, ...] = ()
    doubts: tuple[int, ...] = ()


def fit(lines: Sequence[str], scheme: Scheme) -> list[Step] | None:
    """The likeliest joins and splits that give the scheme's number of verses, if its rhymes bear them out."""
    if not lines or len(lines) > _LONGEST_SEARCHED or not len(scheme) / 4 <= len(lines) <= 3 * len(scheme):
        return None
    partners = _partners(scheme)
    widest, usual = max(map(len, lines)), median(map(syllables, lines))
    paths: list[list[_Path]] = [[_Path()], *([] for _ in lines)]
    for i in range(len(lines)):
        moves = list(_moves(lines, i, widest, usual, splits=len(lines) < len(scheme)))
        for path in _best(paths[i]):
            for likelihood, step in moves:
                if len(path.verses) + len(step[1]) <= len(scheme):
                    paths[i + step[0]].append(_extended(path, step, likelihood, partners))
    best = max((path for path in paths[-1] if len(path.verses) == len(scheme)), key=lambda p: p.score, default=None)
    return list(best.steps) if best and _borne_out(best, partners) else None


def _partners(scheme: Scheme) -> list[int | None]:
    """For each verse, the last one before it that it rhymes with."""
    last: dict[int, int] = {}
    partners = []
    for i, group in enumerate(scheme.groups):
        partners.append(last.get(group))
        last[group] = i
    return partners


def _best(paths: list[_Path]) -> list[_Path]:
    """The two best paths for each number of verses, of the numbers that do best."""
    by_count: dict[int, list[_Path]] = {}
    for path in sorted(paths, key=lambda path: -path.score):
        by_count.setdefault(len(path.verses), []).append(path)
    return [path for same in list(by_count.values())[:_BEAM] for path in same[:2]]


def _moves(lines: Sequence[str], i: int, widest: int, usual: float, *, splits: bool) -> Iterator[tuple[float, Step]]:
    line = lines[i]
    yield -3.0 * is_cut(line), (1, [line])
    likelihoods: list[float] = []
    for n in range(i + 1, min(i + 3, len(lines))):
        likelihoods.append(_join_likelihood(lines[n - 1], lines[n], widest))
        if likelihoods[-1] < 0:
            break
        yield min(likelihoods), (n - i + 1, [reduce(rejoin, lines[i : n + 1])])
    places = [found.start() for found in _VERSE_START.finditer(line)][:16] if splits else []
    for cuts in (cuts for count in (1, 2, 3) for cuts in combinations(places, count)):
        verses = [line[a:b].strip() for a, b in zip((0, *cuts), (*cuts, None), strict=True)]
        if min(map(len, verses)) >= 9 and (likelihood := _split_likelihood(verses, usual)) >= 0:
            yield likelihood, (1, verses)


def _join_likelihood(head: str, tail: str, widest: int) -> float:
    """Below 0 a join is not considered; from _CLEAR up it needs no rhyme to bear it out."""
    share = len(tail) / len(head)
    if is_cut(head):
        return 3 if share < 0.7 or tail[:1].islower() else -1
    brief = 1.2 if share < 0.3 else 0.6 if share < 0.45 else -0.3 if share < 0.7 else -2
    # A verse is turned over only when it reaches the margin.
    return brief + 0.6 * _is_open(head) + 0.8 * tail[:1].islower() - 1.5 * (len(head) < 0.6 * widest) - 0.3


def _split_likelihood(verses: Sequence[str], usual: float) -> float:
    lengths = [syllables(verse) for verse in verses]
    if min(lengths) < 3:
        return -1
    stops = sum(not _is_open(verse) for verse in verses[:-1]) / (len(verses) - 1)
    capitals = all(_CAPITAL.match(verse) for verse in verses[1:])
    return min(0.5 * stops + 0.5 * capitals + 0.4 * (sum(lengths) > 1.3 * usual) - 0.5, _CLEAR - 0.1)


def _extended(path: _Path, step: Step, likelihood: float, partners: Sequence[int | None]) -> _Path:
    count, added = step
    verses = (*path.verses, *added)
    score = path.score + likelihood - (count != len(added))
    for i in range(len(path.verses), len(verses)):
        if (partner := partners[i]) is not None:
            gap = abs(syllables(verses[i]) - syllables(verses[partner]))
            score += 2.5 * rhymes(end_word(verses[i]), end_word(verses[partner])) - 0.15 * min(gap, 6)
    # Of a split, what matters is the verse ends that it makes.
    doubted = range(len(path.verses), len(verses) - (len(added) > 1)) if count != len(added) else ()
    return _Path(score, (*path.steps, step), verses, (*path.doubts, *(doubted if likelihood < _CLEAR else ())))


def _borne_out(path: _Path, partners: Sequence[int | None]) -> bool:
    ends = [end_word(verse) for verse in path.verses]
    links = [(i, partner) for i, partner in enumerate(partners) if partner is not None]
    sounding = [link for link in links if rhymes(ends[link[0]], ends[link[1]])]
    confirmed = {i for link in sounding for i in link}
    return len(sounding) >= len(links) / 2 and confirmed.issuperset(path.doubts)
