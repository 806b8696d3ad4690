"""Show that the model follows the sound, although the labelled poems of some languages all have one form."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from random import Random
from statistics import fmean

from benchmarks import language_sets
from corpora.verse import Poem, Scheme, Stanza, fold
from corpora.verse.words import end_word
from scoring.srn import Tagger


def shuffled(poem: Poem, random: Random) -> Poem:
    """Return the poem with each stanza's lines in a new order, and its scheme in the same."""
    stanzas = []
    for stanza in poem.stanzas:
        order = random.sample(range(len(stanza.lines)), len(stanza.lines))
        stanzas.append(Stanza([stanza.lines[n] for n in order], scheme=stanza.scheme and stanza.scheme.select(order)))
    return Poem(stanzas, language=poem.language)


def stranger(beside: Sequence[str], lines: Sequence[str], random: Random) -> str:
    """Return a line whose last two letters are unlike those of the lines `beside` it, if one is soon found."""
    taken = {fold(end_word(line))[-2:] for line in beside}
    drawn = random.choices(lines, k=200)
    return next((line for line in drawn if fold(end_word(line))[-2:] not in taken), drawn[0])


def unrhymed(poem: Poem, lines: Sequence[str], random: Random) -> Poem:
    """Return a poem of the same shape, whose lines come from anywhere."""
    stanzas = []
    for stanza in poem.stanzas:
        drawn: list[str] = []
        for _ in stanza.lines:
            drawn.append(stranger(drawn, lines, random))
        stanzas.append(Stanza(drawn, scheme=Scheme(range(len(drawn)))))
    return Poem(stanzas, language=poem.language)


def share_of_strangers_found(tagger: Tagger, poems: Sequence[Poem], lines: Sequence[str], random: Random) -> float:
    """Replace one line in each poem's first stanza, and return how often that line is left without a rhyme."""
    changed, places = [], []
    for poem in poems:
        first = list(poem.stanzas[0].lines)
        places.append(place := random.randrange(len(first)))
        first[place] = stranger(first, lines, random)
        changed.append(Poem([Stanza(first), *poem.stanzas[1:]], language=poem.language))
    found = (each.stanzas[0].scheme.groups for each in tagger.tag_many(changed))
    return fmean(groups.count(groups[place]) == 1 for groups, place in zip(found, places, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, help="default: the shipped model")
    tagger, random = Tagger.load(parser.parse_args().model), Random(0)
    for language in language_sets.LANGUAGES:
        poems = language_sets.labelled(language)
        lines = [line for poem in poems for line in poem.lines]
        sets = [shuffled(poem, random) for poem in poems], [unrhymed(poem, lines, random) for poem in poems]
        exact = [language_sets.share_exact(each, (found.scheme for found in tagger.tag_many(each))) for each in sets]
        strangers = share_of_strangers_found(tagger, poems * (1 + 500 // len(poems)), lines, random)
        print(f"{language}: shuffled {exact[0]:.3f}, unrhymed {exact[1]:.3f}, one line replaced {strangers:.3f}")


if __name__ == "__main__":
    main()
