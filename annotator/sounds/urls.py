from django.urls import path

from annotator.sounds import views

_SOUNDS = "corpora/<int:corpus_id>/explore/sounds/"

urlpatterns = [
    path(_SOUNDS, views.correction_list, name="sound_corrections"),
    path(f"{_SOUNDS}table/", views.download, name="sound_corrections_table"),
    path(f"{_SOUNDS}word/", views.word_sounds, name="word_sounds"),
    path("poems/<int:poem_id>/pronouncing/", views.pronouncing, name="pronouncing"),
]
