"""Model-written poems, reduced to their end words, and an invented language."""

from random import Random

from corpora.verse import Poem, Scheme, Stanza, notation

RHYMES = [
    ("tide", "side"), ("stone", "alone"), ("night", "light"), ("rain", "plain"), ("deep", "sleep"),
    ("hill", "still"), ("gold", "cold"), ("spring", "wing"), ("door", "floor"), ("dark", "spark"),
]  # fmt: skip


def poem(*stanzas, language="en"):
    """Each stanza is its end words, such as "tide stone side"; `_` joins the words of one line."""
    lines = [[f"{'la ' * n}{end.replace('_', ' ')}," for end in ends.split()] for n, ends in enumerate(stanzas, 1)]
    return Poem([Stanza(part) for part in lines], language=language)


def letters(suggestion):
    return [notation.write(stanza.scheme) for stanza in suggestion.stanzas]


def invented(count, seed):
    """Poems in Greek letters, in a language where lines rhyme when their last letter but two is the same."""
    random = Random(seed)

    def word(key):
        return "".join(random.choices("πτκλμ", k=2)) + key + random.choice("πτκλμ") + "ς"

    def stanza():
        groups = random.choice([[0, 1, 0, 1], [0, 0, 1, 1], [0, 1, 1, 0], [0, 1, 2, 1]])
        keys = random.sample("αεηιουω", 3)
        return Stanza([f"{word('α')} {word(keys[group])}" for group in groups], scheme=Scheme(groups))

    return [Poem([stanza() for _ in range(4)], language="el") for _ in range(count)]


def share_right(tagger, poems):
    right = [
        stanza.scheme == suggested.scheme
        for suggestion in tagger.tag_many(poems)
        for stanza, suggested in zip(suggestion.poem.stanzas, suggestion.stanzas, strict=True)
    ]
    return sum(right) / len(right)


def invented_in_two_spellings(count, seed):
    """Poems in Georgian letters, in a language that writes each of its rhymes in two unrelated ways."""
    consonants, vowels = "ბგდვზთკლმნპრსტ", "აეიოუ"
    ends = [vowel + consonant + last for vowel in vowels for consonant in consonants for last in vowels]
    ends, random = Random(0).sample(ends, 40), Random(seed)

    def word(rhyme):
        return "".join(map(random.choice, (consonants, vowels, consonants))) + ends[2 * rhyme + random.randrange(2)]

    def stanza(groups):
        rhymes = random.sample(range(20), 2)
        return Stanza([f"{word(0)} {word(rhymes[group])}" for group in groups], scheme=Scheme(groups))

    forms = random.choices([[0, 1, 0, 1], [0, 0, 1, 1], [0, 1, 1, 0]], k=count)
    return [Poem([stanza(form) for _ in range(4)], language="ka") for form in forms]
