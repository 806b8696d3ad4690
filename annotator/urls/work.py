from django.urls import path

from annotator.views import work

urlpatterns = [
    path("work/<int:campaign_id>/", work.workbench, name="work"),
    path("work/<int:campaign_id>/next/", work.next_poem, name="work_next"),
    path("work/<int:campaign_id>/submit/", work.submit, name="work_submit"),
    path("work/<int:campaign_id>/practice/", work.practise, name="work_practice"),
    path("work/<int:campaign_id>/answers/", work.earlier_answers, name="work_answers"),
]
