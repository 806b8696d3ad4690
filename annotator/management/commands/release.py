"""Make a numbered release of a corpus's gold."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotator.models import READ_BASES, Basis
from annotator.models.releases import Release
from annotator.releases import archive, exports, forms, identifiers, making
from corpora import jobs
from corpora.management.database import DatabaseCommand, corpus_named
from corpora.management.writing import output_file
from corpora.models import Corpus, Job
from corpora.verse import InputError

# The form's fields whose flag has another name.
_FLAGS = {"authors": "author", "bases": "basis"}


class Command(DatabaseCommand):
    help = "Make a numbered release of a corpus's gold. Authors, creators and licence default to the last release's."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--corpus", required=True, metavar="NAME")
        parser.add_argument("--out", type=Path, metavar="FILE", help="also write the release's ZIP to this file")
        credit = parser.add_argument_group("for the citation")
        credit.add_argument(
            "--author",
            action="append",
            dest="authors",
            metavar="WHO",
            help="“Family name, Given names (Affiliation) ORCID iD”, the last two optional; can be repeated",
        )
        credit.add_argument("--creators", metavar="TEXT", help="names for the citation, in place of the authors'")
        credit.add_argument("--licence", "--license", metavar="TEXT", help="of the schemes, such as “CC BY 4.0”")
        credit.add_argument("--doi", help="one that you have reserved for this release")
        credit.add_argument("--description", metavar="TEXT")
        content = parser.add_argument_group("what goes in")
        content.add_argument(
            "--basis", action="append", dest="bases", choices=Basis.values, help="only such gold; can be repeated"
        )
        content.add_argument("--with-unread", action="store_true", help="add the suggestions that were accepted unread")
        content.add_argument("--without-answers", action="store_true", help="leave out raw answers and disagreements")
        content.add_argument("--without-sources", action="store_true", help="leave out your own TEI files")
        content.add_argument(
            "--keep-source-schemes", action="store_true", help="in those files, keep their schemes where no gold is"
        )
        content.add_argument("--noise-sample", type=int, metavar="ID", help="for the data card (default: the largest)")

    def handle(self, *args: Any, **options: Any) -> None:
        corpus, out = corpus_named(options["corpus"].strip()), options["out"]
        details = _details(corpus, options)
        # A release cannot be taken back, so a mistake in the path must show before it is made.
        if out and (out.is_dir() or not out.parent.is_dir()):
            raise InputError(f"--out needs the name of a file in a folder that exists, which “{out}” is not.")
        # While the site is stopped, a release that was asked for there would stand in the way for good.
        for waiting in corpus.jobs.filter(kind=making.JOB, state=Job.State.QUEUED):
            if waiting.arguments != details.arguments():
                self.warn("Another release was asked for on the site and is still waiting, so it is made first.")
                jobs.execute(waiting.pk, may_retry=False)
        with self.finishing_jobs():
            job = making.start(corpus, details)
        # The same release may have been asked for on the site, and still be waiting.
        jobs.execute(job.pk, may_retry=False)
        release = corpus.releases.filter(job=job).first()
        if not release:
            job.refresh_from_db()
            raise InputError(job.error or "The site is making this release already. It will appear on the Gold page.")
        self._report(release, saved=bool(out))
        if not details.unread and exports.has_unread(corpus):
            self.warn("Gold that was accepted unread is left out; --with-unread adds it.")
        if out:
            _save(release, out)

    def _report(self, release: Release, *, saved: bool) -> None:
        card = release.card
        self.stdout.write(f"Made release {release.number} of “{card['corpus']}”. Cite it as:\n{card['citation']}")
        if not card["authors"] and not card["creators"]:
            self.warn("No --author was given, so the citation files say “Anonymous”.")
        if not identifiers.spdx_id(card["licence"]):
            self.warn("No standard --licence was given, so the citation files name none, and ask for closed access.")
        if not saved:
            self.warn(f"For its ZIP, run export_gold with --release {release.number} --out FILE.zip.")


def _save(release: Release, out: Path) -> None:
    blocks = archive.blocks(archive.checked_path(release))
    try:
        with output_file(out) as draft, draft.open("wb") as file:
            file.writelines(blocks)
    except InputError as error:
        # Running the command again would make a second release.
        advice = f"The release is made: for its ZIP, run export_gold with --release {release.number} --out FILE.zip."
        raise InputError(f"{error} {advice}") from error


def _details(corpus: Corpus, options: dict[str, Any]) -> making.Details:
    """Check the flags with the page's form, which holds the rules."""
    given = {name: options[name] for name in forms.ReleaseForm.base_fields if options[name] is not None}
    if "authors" in given:
        given["authors"] = "\n".join(given["authors"])
    bases = given.get("bases", READ_BASES)
    given["bases"] = exports.with_unread(bases) if options["with_unread"] else bases
    form = forms.ReleaseForm(forms.carried_over(corpus) | given, corpus=corpus)
    for name, errors in form.errors.items():
        hint = " To ask for it, give --with-unread." if errors[0] == forms.ONLY_UNREAD_GOLD else ""
        raise InputError(f"--{_FLAGS.get(name, name).replace('_', '-')}: {errors[0]}{hint}")
    return making.Details(**form.cleaned_data)
