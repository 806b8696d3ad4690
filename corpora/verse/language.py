"""Language codes, and a guess at a poem's language from its commonest words."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from corpora.verse.words import fold_text, words

_NAMES = {
    "de": "deu ger german deutsch allemand",
    "en": "eng english englisch anglais",
    "fr": "fra fre french français francais französisch",
    "es": "spa spanish español espanol castellano spanisch",
    "it": "ita italian italiano italienisch",
    "pt": "por portuguese português portugues",
    "nl": "nld dut dutch nederlands niederländisch",
    "cs": "ces cze cz czech čeština tschechisch",
    "pl": "pol polish polski polnisch",
    "ru": "rus russian русский russisch",
    "uk": "ukr ukrainian українська",
    "hu": "hun hungarian magyar ungarisch",
    "sv": "swe swedish svenska",
    "da": "dan danish dansk",
    "no": "nor nob nb norwegian norsk",
    "fi": "fin finnish suomi",
    "la": "lat latin latein",
    "el": "ell gre greek",
    "ro": "ron rum romanian română",
    "ca": "cat catalan català",
    "sl": "slv slovene slovenian",
    "sk": "slk slo slovak",
    "tr": "tur turkish türkçe",
}
_CODES = {name: code for code, names in _NAMES.items() for name in (code, *names.split())}
_COMMON = {
    "de": "der die das und ich nicht ist ein eine zu den dem mit sich auf mir mich du dich dir wie im von es sie er "
    "wir mein dein sein auch noch nur wenn dass aus doch vom zum durch über für vnd vnnd nun hat wird in so was an "
    "am des da als nach bei bey ihr man will war uns kein sind",
    "en": "the and of to a in i is that my with his her for not it you thy thou but as be on all we he she from was "
    "are by their our your when what this which they have shall will so me no an at or were its out like had "
    "there who would i'm don't it's am man",
    "fr": "le la les de des et que qui un une je tu il elle est dans pour pas ne en du au aux mon ma mes ton son sa "
    "ses se ce sur plus vous nous mais par si comme tout où à me te a ou moi toi moy sans leur c'est qu'il j'ai on",
    "es": "el la los las de del y que en un una no es mi tu su por con se me te al lo como más para sin yo ya si "
    "cuando pero sus mis a le ni tan muy qué",
    "it": "il la lo le gli di del della e che in un una non è mi ti si per con io tu al nel più ma come se da mio mia "
    "a i ne ed sì ogni quel suo sua nella sul chi",
    "pt": "o a os as de do da dos das e que em um uma não é meu minha teu seu por com se me te ao no na como mais "
    "para sem eu já mas tão nem sua quem",
    "nl": "de het een en van ik je niet is dat in op te zijn met mijn voor die er maar als ze zij hij wij aan ook nog "
    "zo naar uit door haar wat geen",
    "cs": "a se v na je že to s z do jak jen už mi si ty já tak když jsem by ve k o co ten po za kde již jako tam "
    "své ale však až jest ji mě nad",
    "pl": "i w się na nie z to że do jak a o co mi ja ty tak już jest po za gdy mnie od ale czy przez tylko jej go",
    "ru": "и в не на я с что как ты он а но мне по к за то из у меня так все всё она мы вы от о же бы где когда мой ее",
    "uk": "і й в не на я з що як ти він а але мені по до за та у мене так все вона ми ви від де коли мій це",
    "hu": "a az és s hogy nem is egy én te ha csak már meg de van mint volt még el ki mi itt ott nincs vagy fel",
    "sv": "och i att det som en på är av för med till den har de inte om ett han men var jag du min din så ej hon",
    "da": "og i at det som en på er af for med til den har de ikke om et han men var jeg du min din så mig dig hun",
    "fi": "ja on ei se että hän mä sä minä sinä kun niin kuin oli mut mutta nyt jo ne en vain mun sun ole",
    "la": "et in est non ad cum ut quae qui quod sed nec te me tibi mihi si per atque iam nunc hic haec sunt tu ab",
}
_SPEAKERS: dict[str, list[str]] = {}
for _code, _words in _COMMON.items():
    for _word in _words.split():
        _SPEAKERS.setdefault(_word, []).append(_code)


def normalise(name: str | None) -> str | None:
    """`deu`, `de-DE` and `German` are `de`. Another well-formed code stays; anything else is None."""
    first = re.split(r"[-_\s,;.(]", (name or "").strip().lower())[0]
    if first in _CODES:
        return _CODES[first]
    return first if re.fullmatch("[a-z]{2,3}", first) and first not in ("und", "zxx", "mul", "mis") else None


def guess(lines: Iterable[str]) -> str | None:
    """The language of these lines, or None when unsure."""
    tokens = words(fold_text(" ".join(islice(lines, 200))))
    votes: Counter[str] = Counter()
    for word, count in Counter(tokens).items():
        for code in _SPEAKERS.get(word, ()):
            # A refrain's one repeated word is not much evidence.
            votes[code] += min(count, 3)
    (best, most), (_, second) = [*votes.most_common(2), ("", 0), ("", 0)][:2]
    sure = most >= max(3, len(set(tokens)) / 12) and most - second >= max(2, second / 4)
    return best if sure else None
