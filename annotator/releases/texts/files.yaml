# What a release's README says of each file. `parts` are a table's columns or an object's keys.
# A name that ends in a slash stands for the files in that folder.
gold.jsonl:
  about: The poems with their gold schemes, one JSON object a line. Keys that do not apply are absent.
  parts:
    id: The poem's id in its source file
    title: The poem's title, or null
    author: Its author, or null
    year: Its year, or null
    year_of: "What the year is the date of: `writing`, `first_print` or `edition`"
    date_words: A rough date as it was written, for which `year` stands
    language: Its language, as an ISO 639 code
    author_fields: Those of the corpus's own fields that describe the author
    poem_groups: The rhyme group of each line of the poem, from 0. Only where rhymes across stanzas are annotated
    corrected_stanzas: The numbers of the stanzas whose own gold has changed the poem's scheme
    stanzas: The stanzas, each an object with the keys below
    lines: The stanza's lines, in the spelling of the source
    end_words: The last word of each line
    groups: The rhyme group of each line, from 0. Absent if the stanza has no gold
    scheme: The same in letters
    assonance_groups: On a stanza or a poem, the wider groups of lines that share at least their vowels
    basis: On a stanza or a poem, how its scheme was settled
    problems: Faults of the text that were kept, each with a `code`, a `message` and the index of its `line`
    repairs: Changes that were made to the printed lines, each with a `code`, the `line`, and the text `before` and `after`
gold.xml:
  about: >-
    The same poems as TEI P5. A poem is a `div` with its id in `@n`, a stanza an `lg` with its scheme in `@rhyme`, and
    each end word is in `<rhyme label>`. `<note type="basis">` says how a scheme was settled, and `<note type="data">`
    holds further facts as JSON.
gold.pgold:
  about: >-
    The gold in the format of the Chicago Rhyming Poetry Corpus. A stanza has three rows: the poem's number with the end
    words, the stanza's rhyme groups, and those within the poem. Assonance and stanzas without gold are left out. Where
    a row was accepted unread, the poem's number ends in `-unread`.
pairs.csv:
  about: >-
    Every two end words that one gold scheme covers. Lines that are cut off in mid-word are left out, and so are
    non-rhymes across stanzas that are over 40 lines apart.
  has_fields: true
  parts:
    word1: The end word of the earlier line
    word2: The end word of the later line
    language: The poem's language, as an ISO 639 code
    label: "`rhyme`, `assonance` or `none`"
    poem: The poem's id
    title: Its title
    author: Its author
    year: Its year
    stanza1: The stanza of the first word, from 1
    line1: Its line within that stanza, from 1
    stanza2: The stanza of the second word
    line2: Its line within that stanza
    basis: How the scheme was settled
units.jsonl:
  about: Each gold scheme under an id that stays the same from release to release, one JSON object a line.
  parts:
    unit: The id of the stanza or whole poem
    poem: The poem's id
    stanza: The stanza's number, or `all` for the whole poem
    first_line: Its first line
    text: A digest of its lines and the poem's details, which changes when they do
    scheme: The gold scheme
    basis: How it was settled
changes.csv:
  about: What differs from the release before, a row for each stanza or whole poem.
  parts:
    change: "`scheme`, `removed`, `text` (or the poem's details), `basis` or `added`"
    poem: The poem's id
    stanza: The stanza's number, or `all` for the whole poem
    first_line: Its first line
    old_scheme: The scheme in the release before
    new_scheme: The scheme in this release
    old_basis: How the old scheme was settled
    new_basis: How the new one was
answers.csv:
  about: Every answer in the whole corpus, in whatever state. Only `submitted` ones count.
  has_fields: true
  parts:
    annotator: A pseudonym, which is the same in all files
    kind: "`person`, in a campaign or a spreadsheet, `source` for the schemes that came with a file, or `simulated` for a model's"
    campaign: The campaign's number. Empty for a file's scheme and for an answer in a spreadsheet
    poem: The poem's id
    stanza: The stanza's number, or `all` for the whole poem
    language: The poem's language
    end_words: The end word of each line, with `_` where a line has none
    state: "`submitted`, `skipped`, `returned` for another look, `set_aside` by a curator, or `surplus` if it came too late. A spreadsheet's comment without a scheme is `skipped`"
    scheme: The annotator's latest scheme
    own_scheme: What they gave before a curator prompted a correction. Empty if they were correcting the gold
    blind: 1 if the poem was kept free of suggestions, or the spreadsheet was blank, else 0
    shown_scheme: The suggestion that they saw or, in a spreadsheet, the gold
    shown_model: The version of the model that made the suggestion
    doubt: 1 if they marked the answer as doubtful, else 0
    milliseconds: How long the answer took
    revision: How often the answer was saved
answers/:
  about: >-
    Each annotator's copy of the poems with their own submitted schemes, with the keys of `gold.jsonl`.
    `abbacus agreement` compares the files of one folder. Corrections that were made in a spreadsheet with the gold in
    view are no independent answers, and have no copy here.
  folders:
    campaign-N: All answers in that campaign
    campaign-N-blind: The blind answers in that campaign
    imported: The schemes that came with a file
    blank-sheets: Answers in a spreadsheet that showed no gold
disagreements.csv:
  about: >-
    Each stanza or whole poem of the corpus for which the answers differ from each other, from the gold, or from
    the gold that stood before them, with a row for each scheme that was given.
    Assonance counts only where both sides mark it. Where a whole poem has gold only
    stanza by stanza, the schemes stand between slashes, with `?` for stanzas that have none.
  parts:
    poem: The poem's id
    stanza: The stanza's number, or `all` for the whole poem
    end_words: The end word of each line, with `_` where a line has none
    annotator: The pseudonym of whoever gave the scheme. Empty for imported and unread gold
    route: >-
      Where the scheme comes from: a `campaign`, a co-author's `sheet`, a source `file`, the `earlier_gold` that a
      curator had set or imported before an answer came in, or the `unread_gold` that stood then. The schemes of
      `unread_gold` are empty unless this release includes such gold
    campaign: The campaign's number
    blind: 1 if the poem was kept free of suggestions, or the spreadsheet was blank, else 0
    own_scheme: The scheme before a curator prompted a correction. Empty if its maker was correcting the gold
    scheme: The latest scheme
    outcome: >-
      `decided` if a curator has set the gold since the first answer, `undecided` if there is gold without such a
      decision, `open` if a flag still waits for a curator, or `no_gold`
    gold: The gold scheme. Empty if this release has none for these lines
    basis: How that was settled
    decided_by: The pseudonym of the curator who decided
guidelines/:
  about: >-
    The guidelines that the annotators were given, word for word, as Markdown. An annotator's page that was open during
    an edit went on showing the version before it until it was loaded again.
sources/:
  about: >-
    The TEI files that the poems came from, with the gold written into `@rhyme` and all other markup kept. Schemes that
    are marked by `resp="#unread-schemes"` were accepted unread. Those marked by `resp="#source-schemes"` are the file's
    own, and are not gold.
sources/left-out.csv:
  about: Gold that has no place in those files.
  parts:
    file: The source file's name
    poem: The poem's id. Empty if the whole file could not be written
    stanza: The stanza's number, or `all` for the poem
    reason: Why it was left out
methods.md:
  about: A paragraph on how this release was made, for a paper.
datacard.html:
  about: "The data card: figures, agreement, noise, sources and their terms."
datacard.json:
  about: The facts behind the data card and the methods, for programs.
CITATION.cff:
  about: How to cite this release, in the Citation File Format 1.2.0.
.zenodo.json:
  about: The same for a deposit at Zenodo. It asks for closed access unless the schemes have a standard licence.
README.md:
  about: This file.
SHA256SUMS:
  about: The checksums of all other files, for `sha256sum -c SHA256SUMS`.
