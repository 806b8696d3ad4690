"""Each language's sounds, with the names that a scholar reads and an example word."""

from functools import cache
from typing import NamedTuple

STRESS, SECONDARY = "ˈ", "ˌ"
MARKS = STRESS + SECONDARY
_VOWEL_SIGNS = "aeiouyæɐɑɔəɛɜɨɪʊʌʏøœẽĩõũ"
# Under a Czech r or l that is a syllable.
_SYLLABIC = "\u0329"

# Each entry is "IPA name example". The order is that of the two sides of a correspondence: ü : i, m : n.
_LISTED = {
    "de": "ʏ ü Glück, yː ü grün, y ü Büro, œ ö Götter, øː ö schön, ø ö Ödem, a a Nacht, aː a Tal, ɛː ä Träne, "
    "ɛ e Herz, eː e See, e e Melodie, ɪ i Blick, iː i Liebe, i i Idee, ɔ o Sonne, oː o Mond, o o Moral, ʊ u Brust, "
    "uː u Mut, u u Musik, ɔʏ eu Freude, aɪ ei Zeit, aʊ au Traum, ə unstressed_e Gabe, m m Meer, n n Nacht, "
    "ŋ ng Klang, b b Baum, p p Lob, d d Dank, t t Land, ɡ g Gold, k k Tag, ç ch ich, x ch ach, f f Feld, v w Wald, "
    "z voiced_s Rose, s s Gruß, ʃ sch Schein, ʒ zh Genie, h h Haus, j j Jahr, l l Licht, r r Ruhe",
    # The vowels have the names of J. C. Wells's lexical sets.
    "en": "ɪ KIT sit, ɛ DRESS bed, æ TRAP hand, ɑ LOT god, ʌ STRUT love, ʊ FOOT good, ɜː NURSE bird, iː FLEECE sea, "
    "eɪ FACE day, ɔː THOUGHT law, oʊ GOAT stone, uː GOOSE move, aɪ PRICE light, ɔɪ CHOICE joy, aʊ MOUTH now, "
    "ə COMMA heaven, m m moon, n n night, ŋ ng song, b b bird, p p pale, d d day, t t time, ɡ g gold, k k cold, "
    "f f fire, v v voice, θ th breath, ð dh breathe, s s peace, z z rose, ʃ sh shore, ʒ zh pleasure, tʃ ch child, "
    "dʒ j joy, h h heart, j y year, w w wind, l l light, r r rain",
    "fr": "y u lune, ø eu feu, œ open_eu cœur, a a âme, e é été, ɛ è mer, i i vie, o o rose, ɔ open_o mort, "
    "u ou jour, ɑ̃ an temps, ɛ̃ in main, ɔ̃ on ombre, œ̃ un parfum, ə mute_e le, m m mer, n n nuit, ɲ gn vigne, "
    "ŋ ng parking, b b beau, p p père, d d doux, t t terre, ɡ g gloire, k k cœur, f f feu, v v vent, s s soir, "
    "z z rose, ʃ ch chant, ʒ j jour, j y soleil, w w roi, ɥ u_glide nuit, l l lune, ʁ r rêve",
    "cs": "a a had, aː á láska, ɛ e les, ɛː é mléko, ɪ i syn, iː í víra, o o noc, oː ó tón, u u duch, uː ú dům, "
    "ou ou touha, au au auto, r̩ syllabic_r srdce, l̩ syllabic_l vlna, m m moře, n n noc, ɲ ň píseň, b b bůh, "
    "p p pole, d d den, t t tma, ɟ ď dítě, c ť tíha, ɡ g kdo, k k kraj, f f krev, v v voda, s s sen, z z zem, "
    "ʃ š duše, ʒ ž život, ts c noc, tʃ č čas, ɦ h hora, x ch duch, j j jaro, l l les, r r ráno, r̝ ř řeka",
    "es": "a a mar, e e fe, i i vida, o o sol, u u luz, m m mar, n n noche, ɲ ñ sueño, b b vida, p p pena, d d día, "
    "t t tierra, ɡ g gloria, k k cuna, f f fuego, s s sol, θ z luz, x j ojo, tʃ ch noche, ʝ y mayo, j i_glide cielo, "
    "w u_glide fuego, l l luna, ʎ ll llama, ɾ r oro, r rr tierra",
    "it": "a a mare, e e sera, ɛ e bello, i i vita, o o sole, ɔ o cuore, u u luna, m m mare, n n notte, ɲ gn sogno, "
    "b b bello, p p pace, d d dolce, t t terra, ɡ g gloria, k c cuore, f f fiore, v v vita, s s sole, z s rosa, "
    "ʃ sc lascia, ts z speranza, dz z mezzo, tʃ soft_c pace, dʒ soft_g giorno, j i_glide piano, w u_glide uomo, "
    "l l luna, ʎ gl figlio, r r riva",
    "pt": "a a mar, e e medo, ɛ e terra, i i vida, o o amor, ɔ o sol, u u lua, ɐ̃ nasal_a canto, ẽ nasal_e tempo, "
    "ĩ nasal_i fim, õ nasal_o onda, ũ nasal_u mundo, m m mar, n n noite, ɲ nh sonho, b b belo, p p paz, d d dor, "
    "t t terra, ɡ g glória, k c canto, f f fogo, v v vida, s s sol, z z rosa, ʃ ch chama, ʒ j hoje, j i_glide pai, "
    "w u_glide céu, l l lua, ʎ lh filho, ɾ r ouro, ʁ rr terra",
    "ru": "a а сад, e е свет, i и мир, ɨ ы сын, o о дом, u у друг, ɐ unstressed_а вода, ə unstressed_а слово, "
    "ɪ unstressed_и ветер, m м мать, mʲ мь мир, n н ночь, nʲ нь день, b б буря, bʲ бь берег, p п путь, pʲ пь степь, "
    "d д дом, dʲ дь день, t т сад, tʲ ть путь, ɡ г год, ɡʲ гь гибель, k к друг, kʲ кь реки, f ф кров, fʲ фь кровь, "
    "v в вода, vʲ вь ветер, s с сон, sʲ сь весь, z з заря, zʲ зь земля, ʂ ш душа, ʐ ж жизнь, ɕː щ роща, ts ц лицо, "
    "tɕ ч ночь, x х дух, xʲ хь стихи, j й край, l л луна, lʲ ль даль, r р рука, rʲ рь заря",
}
LANGUAGES = tuple(sorted(_LISTED))

# Sounds that count as the same in a rhyme, because the language or its poets' convention does not tell them apart.
_ALIKE = {
    "de": {"x": "ç", "y": "yː", "ø": "øː", "e": "eː", "i": "iː", "o": "oː", "u": "uː"},
    "it": {"ɛ": "e", "ɔ": "o", "z": "s", "dz": "ts"},
    "pt": {"ɛ": "e", "ɔ": "o"},
    "ru": {"ɨ": "i", "ɐ": "ə"},
}


class Sound(NamedTuple):
    """`name` can be typed on the language's keyboard. German names leave out a vowel's length."""

    ipa: str
    name: str
    example: str
    is_vowel: bool


def is_vowel(sound: str) -> bool:
    """Return whether a sound, with or without its stress mark, makes a syllable."""
    return sound.lstrip(MARKS)[0] in _VOWEL_SIGNS or sound.endswith(_SYLLABIC)


@cache
def inventory(language: str) -> tuple[Sound, ...]:
    """Return the sounds of a language, vowels first. A language that is not in `LANGUAGES` has none."""
    entries = [entry.split() for entry in _LISTED[language].split(", ")] if language in _LISTED else []
    return tuple(Sound(ipa, name.replace("_", " "), example, is_vowel(ipa)) for ipa, name, example in entries)


def as_heard(sound: str, language: str) -> str:
    """Return the sound that stands for this one when rhymes are compared."""
    return _ALIKE.get(language, {}).get(sound, sound)
