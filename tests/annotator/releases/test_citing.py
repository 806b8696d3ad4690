import io
import json

import pytest
import yaml
from cffconvert import Citation
from django.core.management import CommandError, call_command
from django.urls import reverse

from annotator.releases import authors, identifiers, making
from corpora import store
from corpora.verse import InputError
from tests import factories
from tests.annotator.releases.helpers import files, release_of

# Made-up numbers with a right check digit.
ORCID, ORCID_X = "0000-0000-0000-0001", "0000-0000-0000-001X"


def valid_cff(release):
    citation = Citation(files(release)["CITATION.cff"].decode())
    citation.validate()
    return yaml.safe_load(files(release)["CITATION.cff"])


def run(*flags):
    out, err = io.StringIO(), io.StringIO()
    call_command("release", "--corpus", "Harbour", *map(str, flags), stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Example, Carla Ann", ("Example", "Carla Ann", "", "")),
        ("Carla Ann Example", ("Example", "Carla Ann", "", "")),
        ("Carla van der Example", ("van der Example", "Carla", "", "")),
        ("„Seminar 3, Rhyme & Metre“", ("Seminar 3, Rhyme & Metre", "", "", "")),
        (f"Example, Carla (Harbour College; Room 2) {ORCID}", ("Example", "Carla", "Harbour College; Room 2", ORCID)),
        (f"Carla Example (https://orcid.org/{ORCID_X.lower()}/)", ("Example", "Carla", "", ORCID_X)),
        (f"Example, Carla, ORCID: {ORCID.replace('-', ' ')}", ("Example", "Carla", "", ORCID)),
        (f"Example, Carla <orcid.org/{ORCID}> (College (Old))", ("Example", "Carla", "College (Old)", ORCID)),
        (f"Example, Carla;\r\n\r\n{ORCID.replace('-', '–')}", ("Example", "Carla", "", ORCID)),
        ('"García Márquez", Gabriel José (College)', ("García Márquez", "Gabriel José", "College", "")),
        ("García Márquez, Gabriel", ("García Márquez", "Gabriel", "", "")),
        ("García Márquez, Gabriel J.", ("García Márquez", "Gabriel J.", "", "")),
        ("Ortega y Gasset, José", ("Ortega y Gasset", "José", "", "")),
        ("van der Example, Carla Ann", ("van der Example", "Carla Ann", "", "")),
        ("Example, Carla (Project 2024-2027)", ("Example", "Carla", "Project 2024-2027", "")),
    ],
)
def test_an_author_is_read_as_typed_or_pasted_and_written_back(text, expected):
    (author,) = authors.parse(text)
    assert tuple(author.values()) == expected
    assert authors.parse(authors.lines([author])) == [author]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Example, Carla 0000-0000-0000-0002", "last digit does not fit"),
        ("Example, Carla 0000-0000-0000-001", "four groups of four"),
        ("Example, Carla orcid.org/0000", "cannot be read as one author"),
        (ORCID, "no name of its own"),
        (f"Example, Carla {ORCID}, {ORCID_X}", "no name of its own"),
        ("Carla Example and Dora Sample", "cannot be read as one author"),
        ("Carla Example, Dora Sample", "one person or two"),
        ("C. Example, D. van Sample (College)", "one person or two"),
        ("García Márquez, Gabriel José", 'quotation marks: "García Márquez", Gabriel José'),
        ("Carla Example & Dora Sample", "cannot be read as one author"),
        ("Example, Carla AND Dora Sample", "cannot be read as one author"),
        ("Carla Example Dora Sample", "cannot be read as one author"),
        ("Carla Example et al.", "cannot be read as one author"),
        ("Carla Example, PhD", "cannot be read as one author"),
        ("José Ortega y Gasset", "cannot be read as one author"),
        ("Example; Carla", "cannot be read as one author"),
        ('"Example", Carla, Dora Sample', "cannot be read as one author"),
        ("Example, C., Sample, D.", "cannot be read as one author"),
        ("Example, Carla; Carla Example", "given twice"),
        (f"Example, Carla {ORCID}\nSample, Dora {ORCID}", "given twice"),
        ('" "', "has no name"),
    ],
)
def test_a_faulty_author_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        authors.parse(text)


def test_a_doi_is_read_in_every_pasted_form():
    for lead in ("", "doi:", "DOI: ", "https://doi.org/", "http://dx.doi.org/", "https://zenodo.org/doi/"):
        assert identifiers.doi(f" {lead}10.5281/zenodo.12.") == "10.5281/zenodo.12"
    assert identifiers.doi("https://doi.org/10.1234%2Fa(1)") == "10.1234/a(1)"
    for text in ("zenodo.12", "10.12/x", "10.1234/", "10.1234/a b", "https://zenodo.org/records/12"):
        with pytest.raises(InputError, match="is not a DOI"):
            identifiers.doi(text)


def test_only_a_whole_standard_licence_gets_an_spdx_id():
    expected = {
        "cc-by-sa 4.0": "CC-BY-SA-4.0",
        "Creative Commons Attribution-NonCommercial 4.0 International": "CC-BY-NC-4.0",
        "https://creativecommons.org/licenses/by/4.0/deed.de": "CC-BY-4.0",
        "https://creativecommons.org/publicdomain/zero/1.0/": "CC0-1.0",
        "CC0": "CC0-1.0",
        "MIT License": "MIT",
    }
    others = ["", "CC BY", "CC BY-NC 3.0 DE", "creativecommons.org/licenses/by/3.0/de/", "CC BY 4.0 for teaching only"]
    assert {text: identifiers.spdx_id(text) for text in [*expected, *others]} == expected | dict.fromkeys(others)


def test_the_forms_facts_reach_both_citation_files_and_the_next_form(curator, gilded):
    typed = {
        "bases": ["curator"],
        "authors": f'Müller, Carla (Harbour College) https://orcid.org/{ORCID}\n"1e3"\n"No: #1"',
        "licence": "CC BY 4.0",
        "doi": "https://doi.org/10.1234/harbour.1",
        "description": "<b>Tides</b>: 'high'\n- and low",
    }
    preview = curator.post(reverse("release_credit", args=[gilded.pk]), typed).text
    assert all(words in preview for words in ("<td>Müller</td>", f"<td>{ORCID}</td>", "as CC-BY-4.0"))
    curator.post(reverse("new_release", args=[gilded.pk]), typed)
    factories.run_jobs()
    release = gilded.releases.get()
    cff, zenodo = valid_cff(release), json.loads(files(release)[".zenodo.json"])
    person = {"family-names": "Müller", "given-names": "Carla", "affiliation": "Harbour College"}
    assert cff["authors"] == [person | {"orcid": f"https://orcid.org/{ORCID}"}, {"name": "1e3"}, {"name": "No: #1"}]
    assert (cff["license"], cff["doi"], cff["version"]) == ("CC-BY-4.0", "10.1234/harbour.1", "1")
    assert zenodo["creators"][0] == {"name": "Müller, Carla", "affiliation": "Harbour College", "orcid": ORCID}
    keys = ("upload_type", "access_right", "license", "doi", "language")
    assert [zenodo[key] for key in keys] == ["dataset", "open", "cc-by-4.0", "10.1234/harbour.1", "eng"]
    assert "&lt;b&gt;Tides" in zenodo["description"]
    assert release.card["citation"].startswith("Müller, Carla; 1e3; No: #1 (")
    assert release.card["citation"].endswith("https://doi.org/10.1234/harbour.1")
    form = curator.get(reverse("gold", args=[gilded.pk])).context["release_form"]
    assert (authors.parse(form["authors"].value()), form["doi"].value()) == (release.card["authors"], None)


@pytest.mark.parametrize("state", ["queued", "failed"])
def test_the_next_form_has_the_credit_of_a_release_that_is_not_ready(curator, gilded, state):
    release_of(gilded, licence="MIT")
    typed = {"authors": 'Example, Carla\n"García Márquez", Gabriel José', "licence": "CC0"}
    landing = curator.post(reverse("new_release", args=[gilded.pk]), typed | {"bases": ["curator"], "doi": "10.1234/a"})
    gilded.jobs.filter(kind=making.JOB, state="queued").update(state=state)
    form = curator.get(landing.url).context["release_form"]
    assert {name: form[name].value() for name in (*typed, "doi")} == typed | {"doi": None}


def test_the_form_keeps_what_was_typed_and_names_each_fault(curator, gilded):
    typed = {"bases": ["curator"], "authors": "Example, Carla 0000-0000-0000-0002", "doi": "none"}
    for route in ("new_release", "release_credit"):
        page = curator.post(reverse(route, args=[gilded.pk]), typed).text
        assert (page.count("last digit does not fit"), page.count("is not a DOI")) == (1, 1)
    assert not gilded.jobs.filter(kind=making.JOB).exists()


def test_no_licence_is_granted_that_nobody_named(gilded):
    release = release_of(gilded, creators="The Harbour Seminar", licence="Ask us first", doi="10.5281/zenodo.12")
    cff, zenodo = valid_cff(release), json.loads(files(release)[".zenodo.json"])
    assert (cff["authors"], cff["doi"]) == ([{"name": "The Harbour Seminar"}], "10.5281/zenodo.12")
    assert ("license" in cff, "Ask us first" in cff["abstract"]) == (False, True)
    assert (zenodo["access_right"], zenodo.keys() & {"license", "doi"}) == ("closed", set())


def test_the_command_needs_only_the_corpus_and_takes_the_forms_facts(gilded, tmp_path):
    out, err = run()
    assert ("Made release 1 of “Harbour”" in out, "Anonymous" in err) == (True, True)
    assert valid_cff(gilded.releases.get())["authors"] == [{"name": "Anonymous"}]
    credit = ["--author", f"Carla Example {ORCID}", "--author", "Sample, Dora", "--licence", "CC0"]
    assert run(*credit, "--doi", "doi:10.1234/a", "--basis", "agreed", "--out", tmp_path / "two.zip")[1] == ""
    run()
    second, third = gilded.releases.filter(number__gt=1).order_by("number")
    assert (tmp_path / "two.zip").read_bytes() == store.get(second.sha256)
    assert [(each.card["doi"], each.card["bases"]) for each in (second, third)] == [("10.1234/a", ["agreed"]), ("", [])]
    assert (len(third.card["authors"]), third.card["licence"]) == (2, "CC0")


def test_the_command_makes_no_release_from_faulty_flags(gilded, tmp_path):
    faults = {
        ("--author", "Example, Carla 0000-0000-0000-0002"): "--author: The ORCID iD",
        ("--doi", "12"): "--doi: “12” is not a DOI",
        ("--basis", "imported"): "--basis: No gold",
        ("--noise-sample", "7"): "--noise-sample: ",
        ("--out", tmp_path / "nowhere" / "one.zip"): "a folder that exists",
    }
    for flags, cause in faults.items():
        with pytest.raises(CommandError, match=cause):
            run(*flags)
    assert not gilded.releases.exists()


def test_the_command_finishes_a_release_that_waits_for_a_worker(gilded):
    making.start(gilded, making.Details())
    assert "Made release 1" in run()[0]
    assert gilded.releases.count() == 1
    making.start(gilded, making.Details(description="From the site"))
    assert "Made release 3" in run()[0]
    assert gilded.releases.get(number=2).card["description"] == "From the site"
