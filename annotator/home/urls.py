from django.urls import path

from annotator.home.views import first_page, jobs

urlpatterns = [
    path("", first_page.home, name="home"),
    path("demo/", first_page.load_demo, name="load_demo"),
    path("jobs/", jobs.job_list, name="jobs"),
    path("jobs/<int:job_id>/cancel/", jobs.cancel_job, name="cancel_job"),
    path("jobs/<int:job_id>/retry/", jobs.retry_job, name="retry_job"),
    path("corpora/<int:corpus_id>/progress/", jobs.corpus_progress, name="corpus_progress"),
]
