from django.urls import path

from annotator.trying import views

urlpatterns = [
    path("try/", views.try_it, name="try"),
    path("try/keep/", views.start_corpus, name="try_keep"),
]
