"""Label poems without people: by rule, and by their own form. Make up poems in other forms."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from random import Random

from corpora.verse import Poem, Scheme, Stanza
from scoring.srn._endings import stanza_endings
from scoring.srn._steps import Steps, to_groups, to_steps
from scoring.srn.further._dictionaries import Dictionary
from scoring.srn.further._rules import STRESS
from scoring.srn.training._phonetics import Sound

_LONGEST = 16
_IMPERFECT_SHARE = 0.025
_LAPSE_SHARE = 0.08
_BALLAD_SHARE = 0.08
_UNRHYMED_SHARE = 0.06


def by_rule(poem: Poem, dictionary: Dictionary) -> Poem:
    """Return the poem's stanzas whose words are all known, with the schemes that their sounds and form give."""
    known = {n: sounds for n, stanza in enumerate(poem.stanzas) if (sounds := _sounds(stanza, poem, dictionary))}
    schemes = [Scheme(sound.rhyme for sound in sounds) for sounds in known.values()]
    schemes = _completed(schemes, list(known.values()))
    stanzas = [
        replace(poem.stanzas[n], scheme=_with_assonance(scheme.groups, sounds))
        for (n, sounds), scheme in zip(known.items(), schemes, strict=True)
    ]
    return replace(poem, stanzas=stanzas, scheme=None)


def _sounds(stanza: Stanza, poem: Poem, dictionary: Dictionary) -> list[Sound]:
    """Return the sound of each line's end, or nothing if one is unknown."""
    readings = [dictionary.readings.get(ending) for ending in stanza_endings(stanza, poem.language or "")]
    return [sounds[0] for sounds in readings if sounds] if all(readings) and len(readings) <= _LONGEST else []


def _nearly_rhyme(first: Sound, second: Sound) -> bool:
    close = first.vowels == second.vowels or first.consonants == second.consonants
    return first.rhyme[-2:] == second.rhyme[-2:] or (close and first.last_vowel == second.last_vowel)


def _completed(schemes: Sequence[Scheme], sounds: Sequence[Sequence[Sound]]) -> list[Scheme]:
    """Give a stanza the scheme of half its poem's stanzas of that length, if it only lacks links that could rhyme."""
    completed = []
    for scheme, lines in zip(schemes, sounds, strict=True):
        siblings = Counter(other for other in schemes if len(other) == len(scheme))
        usual = max(siblings, key=lambda other: (siblings[other], -len(set(other.groups))))
        links = [(line - step, line) for line, step in enumerate(to_steps(usual.groups)) if step]
        keeps_links = len(set(zip(scheme.groups, usual.groups, strict=True))) == len(set(scheme.groups))
        fits = keeps_links and all(_nearly_rhyme(lines[above], lines[below]) for above, below in links)
        # Two tercets of a sonnet need not share a scheme.
        is_form = siblings[usual] * 2 >= siblings.total() and (siblings[usual] > 2 or len(scheme) > 3)
        completed.append(usual if fits and is_form else scheme)
    return completed


def _with_assonance(groups: Sequence[int], sounds: Sequence[Sound]) -> Scheme:
    """Return the scheme, with the groups that share their vowels joined."""
    first: dict[int, Sound] = {}
    return Scheme(groups, [first.setdefault(group, sound).vowels for group, sound in zip(groups, sounds, strict=True)])


class Poet:
    """Makes up poems of end words in the forms of other languages, so that no form passes for the language's own."""

    def __init__(self, language: str, dictionary: Dictionary, forms: Mapping[Steps, float], random: Random) -> None:
        self._language, self._sounds, self._random = language, dictionary.sounds, random
        self._words = sorted(word for word in dictionary.sounds if len(word) > 3)
        self._odds = list(accumulate(min(dictionary.counts[word], 10) ** 0.75 for word in self._words))
        self._forms = [steps for steps in forms if 1 < len(steps) <= _LONGEST]
        self._form_odds = list(accumulate(forms[steps] ** 0.75 for steps in self._forms))
        self._rhyming: dict[tuple[str, ...], list[str]] = defaultdict(list)
        self._assonant: dict[tuple[str, ...], list[str]] = defaultdict(list)
        self._consonant: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for word in self._draw(len(self._words) * 2):
            self._rhyming[self._sounds[word].rhyme].append(word)
            self._assonant[self._sounds[word].vowels].append(word)
            self._consonant[self._sounds[word].rhyme[:-1]].append(word)

    def poem(self) -> Poem:
        """Return a poem whose stanzas share a form, a ballad in assonance, or a poem without rhyme."""
        chance, count = self._random.random(), self._random.choice([1, 1, 2, 3, 4, 6])
        if chance < _BALLAD_SHARE:
            (model,), length = self._draw(1), self._random.choice([4, 4, 4, 8, 12])
            stanzas = [self._by_sound(self._ballad(model, length)) for _ in range(count)]
        elif chance < _BALLAD_SHARE + _UNRHYMED_SHARE:
            return self.unrhymed()
        else:
            (form,) = self._random.choices(self._forms, cum_weights=self._form_odds)
            stanzas = [self._in_form(to_groups(form)) for _ in range(count)]
        return Poem(stanzas, language=self._language)

    def unrhymed(self) -> Poem:
        """Return a poem of random words, which rhyme only where their sounds happen to be the same."""
        lengths = [self._random.randint(3, 12) for _ in range(self._random.choice([1, 1, 2, 3, 4]))]
        return Poem([self._by_sound(self._draw(length)) for length in lengths], language=self._language)

    def _draw(self, count: int) -> list[str]:
        return self._random.choices(self._words, cum_weights=self._odds, k=count)

    def _ballad(self, model: str, length: int) -> list[str]:
        assonant = self._assonant[self._sounds[model].vowels] or [model]
        return [self._random.choice(assonant) if line % 2 else word for line, word in enumerate(self._draw(length))]

    def _by_sound(self, words: Sequence[str]) -> Stanza:
        return self._stanza(words, Scheme(self._sounds[word].rhyme for word in words).groups)

    def _in_form(self, groups: Sequence[int]) -> Stanza:
        rhymes: dict[int, Sound] = {}
        while len(rhymes) < len(set(groups)):
            sound = self._sounds[self._draw(1)[0]]
            if len(set(self._rhyming[sound.rhyme][:8])) > 1 and all(sound.rhyme != s.rhyme for s in rhymes.values()):
                rhymes[sorted(set(groups))[len(rhymes)]] = sound
        words: list[str] = []
        for group in groups:
            partners = [self._partner(rhymes[group]) for _ in range(4)]
            words.append(next((word for word in partners if word not in words), partners[0]))
        return self._stanza(*self._with_lapse(words, groups))

    def _with_lapse(self, words: list[str], groups: Sequence[int]) -> tuple[list[str], list[int]]:
        """Now and then put in a word that does not rhyme, so that the form never outweighs a clear sound."""
        groups = list(groups)
        (stranger,), line = self._draw(1), self._random.randrange(len(words))
        is_unlike = all(self._sounds[word].rhyme != self._sounds[stranger].rhyme for word in words)
        if is_unlike and self._random.random() < _LAPSE_SHARE:
            words[line], groups[line] = stranger, len(groups)
        return words, groups

    def _partner(self, sound: Sound) -> str:
        """Return a word that rhymes with the sound: now and then imperfectly, as real poets' words do."""
        if self._random.random() < _IMPERFECT_SHARE:
            # Poets let a consonant pass, and printers change a last vowel.
            kin = self._random.choice([self._assonant[sound.vowels], self._consonant[sound.rhyme[:-1]]])
            others = self._random.choices(kin, k=20)
            return max(others, key=lambda word: _closeness(sound, self._sounds[word]))
        return self._random.choice(self._rhyming[sound.rhyme])

    def _stanza(self, words: Sequence[str], groups: Sequence[int]) -> Stanza:
        scheme = _with_assonance(groups, [self._sounds[word] for word in words])
        return Stanza([word.replace(STRESS, "") for word in words], scheme=scheme)


def _closeness(first: Sound, second: Sound) -> int:
    """Return how near two different sounds come; the same sound is not wanted."""
    return -9 if first.rhyme == second.rhyme else -len(set(first.rhyme) ^ set(second.rhyme))
