"""Tell people's names from titles, which are often spelled alike."""

import re

_GIVEN = """
    abraham ada adam adelaide adelbert adolf adrian agnes alan albert aldous alexander alexandre alfonso alfred algernon
    alice alphonse amalie amelia amy ana andré andrea andreas andrew andrés angela anja ann anna anne annette annie
    anton antoine antonio antónio arno arthur august auguste barbara beatrice ben benjamin bernard bernhard berta bertha
    bertolt bettina bruno camille carl carlo carlos carmen caroline catherine cecil cecilia charles charlotte christian
    christina christine christoph christopher claire clara claude clemens clément conrad cora daniel dante david detlev
    diego dora dorothea dorothy dylan edgar edith edmond edmund edna eduard edward edwin eleanor elena eliza elisabeth
    elizabeth ella ellen elsa else emanuel emil émile emilie emily emma eric erich erik ernest ernst esther ethel eugen
    eugène eva ezra federico felicia felix félix ferdinand fernando florence frances francesco francis francisco
    françois frank franz frederick friedrich fritz gabriel gabriela geoffrey georg george georges gerard gérard gerhard
    gertrud gertrude giacomo gilbert giovanni giuseppe gottfried gotthold greta grete guillaume gustav gustave gustavo
    hanna hannah hans harold harriet harry hedwig heinrich helen helena helene henri henrik henry herbert herman hermann
    hilda hilde hugh hugo ida ilse ines inge ingeborg irene isaac isabel isabella ivan jack jacob jacques jakob james
    jan jane janet jean jeanne jenny joachim joan joão johann johanna johannes john jonas jonathan jorge josé josef
    joseph josephine juan juana judith jules julia julian julie julius jürgen karel karl karoline kate katharina
    katherine klara klaus konrad kurt langston laura laurence lena leo léon leonard lewis lisa lope lorenzo lotte louis
    louisa louise lucia lucy ludwig luigi luis luís luise lydia manuel marc marceline marcel margaret margarete
    marguerite maria maría marianne marie marta martha martin mary mathilde matthew matthias maurice max michael michel
    miguel mina moritz nathaniel nicholas nicolas nikolaus nora olga oliver oscar oskar otto owen pablo patrick paul
    paula pedro percy peter philip philipp philippe phillis pierre pietro rachel rainer ralph rebecca rémy rené renée
    ricarda richard robert roger rosa rosalía rubén rudolf rudyard rupert ruth samuel sara sarah sebastian sidney
    siegfried simon sofia sophia sophie stefan stéphane stephen susan susanna sylvia teresa theodor theodore théodore
    théophile therese thomas tobias tom tristan ulrich ursula victor viktor vincent virginia walt walter walther werner
    wilfred wilhelm willem william wolfgang
"""
_GIVEN_NAMES = frozenset(_GIVEN.split())
_PARTICLE = re.compile(r"von|van|v\.|de|del|della|di|da|du|la|le|der|den|zu|y|of|d[’'].+")
_HONORIFIC = re.compile(
    r"(?i)(?:sir|lord|lady|mrs?\.|dr\.|rev\.) \w|(?:anon(?:ym(?:ous|e|us|o)?)?|unknown|unbekannt)\W*$"
)
_LIFE = re.compile(r"(1\d{3})\?? ?(?:[-–—]+|†) ?(1\d{3}|20\d\d)\??[)\]]?\.?$")
_BYLINE = re.compile(r"(?:by|von|par|de|por|di|door|[—–―~]|-{1,3})(?::? +|(?<=[—–―~-]))(.+)", re.IGNORECASE)
FORM = re.compile(
    r"(?i:songs?|sonn?ett?[eso]{0,2}|odes?|hymne?s?|ballade?[sn]?|eleg(?:y|ie[sn]?)|epigramm?e?s?|epitaph|fragments?"
    r"|po[eè]m[ea]?s?|poetry|poésies|verses|lyrics|lied(?:er)?|gedichte?|chansons?|madrigal|rondeau|romanzen?"
    r"|another|the same|untitled|ohne titel|sans titre|works|werke|pieces|series|zyklus|prolog(?:ue)?|epilog(?:ue)?)"
)
_NOT_IN_NAMES = re.compile(
    rf"(?i){FORM.pattern}|the|an?|to|on|in|at|for|from|and|with|my|our|his|her|is|early|later?|new|old|last|first|little"
    r"|die|das|ein|eine|und|im|am|auf|aus|mein|meine|les|une?|au|à|et|ad|all[’']\w+|el|los|las|il"
)
DASHES = tuple("—–―~-")
# How surely a line is a name: it is spelled like one, it begins with a given name, it has initials or the like.
POSSIBLE, LIKELY, SURE = 1, 2, 3


def has_life(line: str) -> bool:
    """Tell whether the line ends in two years that may be those of a life."""
    found = _LIFE.search(line[-40:])
    return found is not None and 17 < int(found[2]) - int(found[1]) < 105


def is_name(text: str) -> bool:
    """Tell whether the text is capitalised as a name is."""
    words = re.sub(r"\(.*\)|[\d,–-]{4,}\.?", " ", text).split() if len(text) < 100 else []
    fitting = all(word[0].isupper() or _PARTICLE.fullmatch(word) for word in words)
    return 1 <= len(words) <= 7 and fitting and not words[-1].islower() and not re.search("[!?;:]|,$", text)


def is_surname(text: str) -> bool:
    """Tell whether the text is one word that may be all the name that a poet goes by."""
    return len(text.split()) == 1 and is_name(text) and not _NOT_IN_NAMES.fullmatch(text.rstrip("."))


def score(text: str) -> int:
    """Return how surely the text is a person's name, or 0."""
    words = re.findall(r"[^\W\d_][\w’'-]*\.?", re.sub(r"\(.*\)", "", text)) if is_name(text) else []
    if not words or any(_NOT_IN_NAMES.fullmatch(word.rstrip(".") if len(word) > 2 else word) for word in words):
        return 0
    if words[0].lower() in ("der", "le", "la", "de", "von") or re.search(r"(?i)[’']s ", text):
        return 0
    initials = any(len(word) == 2 and word.endswith(".") for word in words[:-1]) and len(words[-1]) > 2
    if initials or _HONORIFIC.match(text) or has_life(text):
        return SURE
    if not 2 <= len(words) <= 5 or " of " in text.lower():
        return 0
    return LIKELY if words[0].lower().partition("-")[0] in _GIVEN_NAMES else int(not re.search(r"\d", text))


def byline(line: str) -> str | None:
    """Return the name in `by Ann Page` or `— Ann Page`."""
    found = _BYLINE.fullmatch(line)
    if not found or not is_name(found[1]):
        return None
    # "Von Liebe", "De Profundis" and "By The Sea" are titles.
    least = 0 if not line[0].isupper() else POSSIBLE if line[:2].lower() == "by" else LIKELY
    return found[1] if score(found[1]) >= least else None
