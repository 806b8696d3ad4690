"""The page that sets an uploaded file against the poems that the corpus has from it."""

from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotator.importing.uploads import differences
from annotator.importing.views import get_upload
from annotator.web.access import Request, corpus_view
from annotator.web.parameters import paginate
from corpora.models import Corpus

_POEMS_A_PAGE = 20


@corpus_view
def show(request: Request, corpus: Corpus, upload_id: int, file_id: int) -> HttpResponse:
    upload = get_upload(corpus, upload_id)
    file = upload.files.filter(pk=file_id, is_read=True, error="").first()
    if not file or upload.is_busy or not (kinds := differences.labelled(file.found.get("differences", {}))):
        return redirect(upload)
    kind = next((name for name, _label, _count in kinds if name == request.GET.get("kind")), kinds[0][0])
    page = paginate(request, differences.load(file, kind), _POEMS_A_PAGE)
    context = {"corpus": corpus, "upload": upload, "file": file, "kinds": kinds, "kind": kind, "page": page}
    return render(request, "importing/differences.html", context | {"poems": list(differences.shown(list(page)))})
