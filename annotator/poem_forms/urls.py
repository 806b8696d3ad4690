from django.urls import path

from annotator.poem_forms import views

_FORMS = "corpora/<int:corpus_id>/forms/"

urlpatterns = [
    path(_FORMS, views.form_list, name="poem_forms"),
    path(f"{_FORMS}naming/", views.naming, name="naming_forms"),
    path(f"{_FORMS}new/", views.edit, name="new_form"),
    path(f"{_FORMS}<int:form_id>/", views.edit, name="own_form"),
    path(f"{_FORMS}<int:form_id>/change/", views.change, name="change_form"),
]
