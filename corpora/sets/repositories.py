"""The further sources of the model and its figures. `abbacus fetch` saves each as the archive of a whole repository."""

from corpora.fetch import PublicCorpus

_NO_LICENCE = "No licence is stated. Ask the authors before you pass the files on."

REPOSITORIES = {
    corpus.name: corpus
    for corpus in (
        PublicCorpus(
            name="dlk",
            title="DLK: the Deutsches Lyrik Korpus, without rhyme schemes",
            credit="Haider (2021).",
            terms="The texts are in the public domain. No licence is stated for their encoding.",
            repository="tnhaider/DLK",
            commit="ef0b62054a301a2d4d15eca586c4b052a18b13ca",
        ),
        PublicCorpus(
            name="spanish",
            title="Sonnets of the Spanish Golden Age",
            credit="Navarro-Colorado, Ribes Lafoz and Sánchez (2016); Biblioteca Virtual Miguel de Cervantes.",
            terms="The annotation is under CC BY-NC 4.0, and the texts are on that library's terms.",
            repository="bncolorado/CorpusSonetosSigloDeOro",
            commit="152d82395350b9eea02f5c08ccccefcb2f269167",
        ),
        PublicCorpus(
            name="czech",
            title="Corpus of Czech Verse",
            credit="Institute of Czech Literature, Czech Academy of Sciences; Plecháč and Kolár (2015).",
            terms="CC BY-SA 4.0.",
            repository="versotym/corpusCzechVerse",
            commit="5d4ed72569cf27ce2c0e5a1e5517fce8b378fba6",
        ),
        PublicCorpus(
            name="russian",
            title="RIFMA: Russian verse, with rhyme schemes and stress marks",
            credit="Ilya Koziev.",
            terms="MIT licence.",
            repository="Koziev/Rifma",
            commit="224db245302181a28aff4352832a0f49a75c39dc",
        ),
        PublicCorpus(
            name="italian",
            title="Italian verse from the Biblioteca Italiana",
            credit="Biblioteca Italiana, through POSTDATA.",
            terms=_NO_LICENCE,
            repository="linhd-postdata/biblioteca_italiana",
            commit="e35bc1abfafc7adac37ac0c833348ff1137939b9",
        ),
        PublicCorpus(
            name="portuguese",
            title="Camões, Os Lusíadas",
            credit="Project Gutenberg.",
            terms="Public domain.",
            repository="GITenberg/Os-Lus-adas_3333",
            commit="622e600b9786f83b117a1770eeb45e4be1b0a9fc",
        ),
        PublicCorpus(
            name="hiphop",
            title="MCFlow: the Musical Corpus of Flow, English rap with its rhymes",
            credit="Condit-Schultz.",
            terms=_NO_LICENCE,
            repository="Computational-Cognitive-Musicology-Lab/MCFlow",
            commit="2f743913424f256924d9e70b8201cbb0e39b8d89",
        ),
        PublicCorpus(
            name="two-annotators",
            title="Gold Standard Annotations for Rhyme Detection: poems that two people labelled",
            credit="versotym, at DH2024.",
            terms=_NO_LICENCE,
            repository="versotym/Rhyme-Annotation",
            commit="fd7eccda95103905f6481593871cbe5e0090a532",
        ),
        PublicCorpus(
            name="cadences",
            title="Metrical Tagging in the Wild: German verse with its cadences",
            credit="Haider (2021).",
            terms=_NO_LICENCE,
            repository="tnhaider/metrical-tagging-in-the-wild",
            commit="ed5f3068cb747a540374bdafdb63fdc609cda91c",
        ),
    )
}
