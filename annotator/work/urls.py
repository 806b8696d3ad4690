from django.urls import path

from annotator.work import views

urlpatterns = [
    path("work/<int:campaign_id>/", views.workbench, name="work"),
    path("work/<int:campaign_id>/next/", views.next_poem, name="work_next"),
    path("work/<int:campaign_id>/submit/", views.submit, name="work_submit"),
    path("work/<int:campaign_id>/practice/", views.practise, name="work_practice"),
    path("work/<int:campaign_id>/answers/", views.earlier_answers, name="work_answers"),
]
