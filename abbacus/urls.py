from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.i18n import set_language

from abbacus import oidc, views
from annotator import api

urlpatterns = [
    path("healthz", views.healthz, name="healthz"),
    path("language/", login_not_required(set_language), name="set_language"),
    path("oidc/start/", oidc.start, name="oidc_authentication_init"),
    path("oidc/callback/", oidc.callback, name="oidc_authentication_callback"),
    path("api/v1/", api.urls),
    path("", include("annotator.home.urls")),
    path("", include("annotator.trying.urls")),
    path("", include("annotator.accounts.urls")),
    path("", include("annotator.importing.urls")),
    path("", include("annotator.metadata.urls")),
    path("", include("annotator.library.urls")),
    path("", include("annotator.poem_forms.urls")),
    path("", include("annotator.campaigns.urls")),
    path("", include("annotator.work.urls")),
    path("", include("annotator.review.urls")),
    path("", include("annotator.solo.urls")),
    path("", include("annotator.accepting.urls")),
    path("", include("annotator.releases.urls")),
    path("", include("annotator.sheets.urls")),
    path("", include("annotator.learning.urls")),
    path("", include("annotator.explore.urls")),
    path("", include("annotator.sounds.urls")),
]
