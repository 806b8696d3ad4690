"""Bring an old spelling nearer to today's, and list the words that one spelling can stand for."""

import regex
from anyascii import anyascii

_MODERN = {
    "de": [
        ("ē", "en"), ("([mn])[\u0303\u0304]", r"\1\1"), ("ñ", "nn"), ("^v(?=[nm][^aeiou])", "u"), ("^v(?=b)", "ü"),
        ("^j(?=[^aeiouäöü'])", "i"), ("(?<=a)w(?!a)|(?<=[^gb]e|^e|ä)w(?=$|[^aeiouäöü]|e[nrm]?$|e[rs]?[tn]$)", "u"),
        ("(?<=[ae])y", "i"), ("(?<=[lnr])ck", "k"), ("(?<=[lnr]|[ae][iu])tz", "z"), ("mb(?=t?$)", "m"),
        ("(?<=[lnrp]|[ae][iu])ff(?=$|t|e[nt]?$)", "f"), ("(?<=^(?:sol|wil|wol|vol))(?=$|s?t(?:en?)?$)", "l"),
        ("ai(?=ch)", "ei"), ("(?<=^m[uü]|^(?:un)?[bg]ewu)s(?=t(?:en?)?$)", "ss"),
        ("(?<=[aeiouäöür])th(?=$|e[mnrst]?$|ig)|(?<=^|^ge|^unter)th(?=[aäuüoöir]|ei|eu)", "t"),
    ],
    "en": [
        ("(?<=[aeiou][lr]?)(?<!val|que)u(?=e|ing|'[dn])", "v"), ("^v(?=[npst])", "u"), ("^i(?=o[iy]|u|ew|est)", "j"),
        ("(?<=poss|[pdt]r|conf|prof)est$", "essed"), ("(?<=^def|^off|^pret)ence", "ense"),
    ],
    "fr": [
        ("y$|(?<!a)y(?=[stz]$)|(?<=[aeou])y(?=[^aeiouéès])", "i"), ("ç(?=[ei])", "c"), ("oë", "oè"),
        ("oe(?=[ui])", "œ"), ("(?<![cg])ueil", "euil"),
        ("(?<=[^ea]|é)z$", "s"), ("ee(?=s?$)", "ée"), ("(?<!g)(?:uë|üe)(?=s?$)", "ue"),
        ("eü|(?<=[cdnprstv])eu(?=es?$)", "u"), ("(?<=[^e]..(?<![iyé]|exam|hym|dolm|abdom|spécim))ens$", "ans"),
        # Letters that were written for a word's Latin source: faulx, faict, escript, doubte, neufve, maistre, tost.
        ("(?<=[aeo]u)l(?=[xs]$|t$)", ""), ("(?<=[adou]i|ffe|[bu]je)c(?=ts?$|tes?$)(?<!(?:ffe|je)c(?=te)|verdic)", ""),
        ("(?<=cri)p(?=[tr]e?s?$)|(?<=ou)b(?=t)|(?<=[eu])f(?=v)", ""), ("(?<=[ao])is(?=tre)", "î"),
        ("(?<=[aiouû])(?<!chri|toa)s(?=ts?$)|(?<=^i)s(?=le)|(?<=bla|^pa)s(?=me)|(?<=^[nv]o|apo)s(?=tre)", ""),
        ("es(?=me)|(?<=^[tfb]|temp|qu|arr|honn|pr|cr)es(?=te)|(?<=^|fen|anc|pr|champ)es(?=tre)|(?<=r)es(?=ts?$)", "ê"),
        # The grave accent came late: lumiere, tenebres.
        ("e(?=(?:[bcdfgptv][rl]|ch|gn|[gq]u|[bcdglmnprstv])es?$|rent$)", "è"),
    ],
}  # fmt: skip
_RULES = {code: [(regex.compile(old), new) for old, new in rules] for code, rules in _MODERN.items()}
# The oi of étoit is that of était, and -ent is mute in a verb and sounded in other words.
_FRENCH_TWINS = [
    (regex.compile(old), new, chance)
    for old, new, chance in [
        ("(?<=[aeiouyéèê].*)oi(?=(?:s|t|ent)$|tre$)", "ai", 0.3),
        ("(?<=[aeiouyéèê].*)(?<!i)ent$", "e", 0.04),
        ("(?<=[aeiouyéèê].*)(?<![icg])ent$", "ant", 0.04),
        ("(?<=onn|gn|par)oî(?=tre$)", "aî", 1),
    ]
]

# End words that a dictionary's first entry would misread in verse: homographs, with the likelier reading first, and
# poetic forms. Wind has one reading, because the verb is so rare that it would hide the eye rhyme with find.
_LISTED = {
    "de": "weg veːk|vɛk, sucht zuːxt|zʊxt, flucht flʊxt|fluːxt, schoss ʃoːs|ʃɔs, schosse ˈʃoːsə|ˈʃɔsə, "
    "floss flɔs|floːs, masse ˈmasə|ˈmaːsə, massen ˈmaːsən|ˈmasən, rasten ˈrastən|ˈraːstən, gebet ɡəˈbeːt|ˈɡeːbət, "
    "rast rast|raːst, flösse ˈflœsə|ˈfløːsə, erblich ɛrˈblɪç|ˈɛrplɪç, modern ˈmoːdərn|moˈdɛrn, "
    "knie kniː|ˈkniːə, gluten ˈɡluːtən, ross rɔs, geschoss ɡəˈʃɔs, amen ˈaːmən",
    "en": "tear tɪr|tɛr, tears tɪrz|tɛrz, bow baʊ|boʊ, bows baʊz|boʊz, live lɪv|laɪv, lives lɪvz|laɪvz, "
    "read riːd|rɛd, lead liːd|lɛd, close kloʊz|kloʊs, use juːs|juːz, abuse əˈbjuːs|əˈbjuːz, wound wuːnd|waʊnd, "
    "excuse ɪkˈskjuːs|ɪkˈskjuːz, sow soʊ|saʊ, again əˈɡɛn|əˈɡeɪn, been bɪn|biːn, desert ˈdɛzərt|dɪˈzɜːrt, "
    "present ˈprɛzənt|prɪˈzɛnt, wind wɪnd, winds wɪndz, dove dʌv, o'er ɔːr, e'er ɛr, ne'er nɛr, ere ɛr, e'en iːn, "
    "thro θruː, shew ʃoʊ, shews ʃoʊz, shewn ʃoʊn, doth dʌθ, dost dʌst, saith sɛθ, bade bæd|beɪd, shone ʃoʊn|ʃɑn",
    "fr": "fils fis|fil, tous tus|tu, sens sɑ̃s|sɑ̃, plus ply|plys, fier fjɛʁ|fje, os o|ɔs, hélas elas|ela, lis lis|li, "
    "vis vi|vis, mœurs mœʁ|mœʁs",
    "it": "ancora anˈkora|ˈankora, subito ˈsubito|suˈbito, tenere teˈnere|ˈtenere, principi ˈprintʃipi|prinˈtʃipi",
}
LISTED = {code: dict(entry.split() for entry in text.split(", ")) for code, text in _LISTED.items()}


def modernised(word: str, language: str) -> str:
    """Return the word as today's dictionary would spell it, as far as rules can tell."""
    for old, new in _RULES.get(language, ()):
        word = old.sub(new, word)
    return word


def in_letters(word: str, letters: str) -> str:
    """Return the word with any other letter transliterated."""
    known = "".join(letter if letter in letters else anyascii(letter).lower() for letter in word)
    return "".join(letter for letter in known if letter in letters)


def french_twins(word: str) -> list[tuple[str, float]]:
    """Return plain spellings of the other ways to read a French ending, each with its chance."""
    return [(old.sub(new, word), chance) for old, new, chance in _FRENCH_TWINS if old.search(word)]
