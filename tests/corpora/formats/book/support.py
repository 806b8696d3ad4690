"""Stanzas for books, and a short way to say what was read."""

import io
import zipfile

from tests.corpora.formats.support import EBB, FLOOD, MILL, poems

STANZAS = {
    "A": EBB,
    "B": FLOOD,
    "C": [
        "The lighthouse keeper climbs the stair",
        "And trims the wick at eight;",
        "He has a candle and a chair,",
        "And nothing but to wait.",
    ],
    "D": [
        "My aunt has sold her spotted cow",
        "To buy a clock of brass;",
        "She winds it up on Sundays now",
        "And lets the weekdays pass.",
    ],
    "E": [
        "A fox came down to try the ice",
        "That lay across the ford,",
        "And thought it over once or twice,",
        "And went home looking bored.",
    ],
    "F": [
        "The snow has shut the upper road,",
        "The post is five days late;",
        "The carter sleeps beside his load",
        "Against the chapel gate.",
    ],
    "M": MILL,
    "N": [
        "Der Regen fällt aufs Gartentor,",
        "Die Katze will herein;",
        "Ich lese ihr die Zeitung vor",
        "Und schlafe selber ein.",
    ],
    "O": [
        "Am Zaune steht ein Apfelbaum,",
        "Der trägt in jedem Jahr;",
        "Die Kinder aber merken kaum,",
        "Wie gut der Sommer war.",
    ],
    "P": [
        "Le vent du soir a fermé la fenêtre,",
        "La lampe fume au bord de l’escalier ;",
        "Un pas s’éloigne, et c’est le tien peut-être,",
        "Sous le feuillage obscur du peuplier.",
    ],
    "Q": [
        "J’ai mis du pain sur la table de chêne,",
        "Un peu de sel, une cruche de vin ;",
        "La nuit descend lentement sur la plaine,",
        "Et je t’attends, et je t’attends en vain.",
    ],
    "R": [
        "La pluie a pris le chemin du village,",
        "Les toits d’ardoise ont un reflet d’argent ;",
        "Le vieux facteur, qui ne sait plus son âge,",
        "Salue un chien d’un sourire indulgent.",
    ],
    "q": ["Who keeps a boat and has no oar", "Will never wander far from shore."],
}
ESSAY = """The author of these pieces kept the harbour office for thirty years, and
wrote them on the backs of old tide tables, where they were found by his
niece after his death. They have been printed as they stood, with no more
than a comma added here and there by the present editor, who has thought
it best to let them speak for themselves."""


def fill(template, line="{}", between="\n"):
    """Put each stanza in place of its letter in angle quotes, and the essay in place of ‹prose›."""
    for key, verses in STANZAS.items():
        template = template.replace(f"‹{key}›", between.join(line.format(verse) for verse in verses))
    return template.replace("‹prose›", ESSAY)


def outline(data, name="book"):
    """Return each poem as `title/author/year:stanzas`, without the fields at the end that are unknown."""
    keys = {tuple(verses): key for key, verses in STANZAS.items()}
    found = []
    for poem in poems(data, name):
        facts = "/".join(str(fact or "") for fact in (poem.title, poem.author, poem.year)).rstrip("/")
        found.append(facts + ":" + "".join(keys.get(tuple(s.lines), str(s.lines)) for s in poem.stanzas))
    return found


def zipped(parts):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return buffer.getvalue()
