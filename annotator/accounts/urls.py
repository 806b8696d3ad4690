from django.contrib.auth import views as auth
from django.urls import path, reverse_lazy

from annotator.accounts import views as accounts
from annotator.accounts.forms import LoginForm
from annotator.home.views import first_page, jobs

urlpatterns = [
    path("", first_page.home, name="home"),
    path("demo/", first_page.load_demo, name="load_demo"),
    path("login/", auth.LoginView.as_view(template_name="accounts/login.html", form_class=LoginForm), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path(
        "password/",
        auth.PasswordChangeView.as_view(template_name="accounts/password.html", success_url=reverse_lazy("home")),
        name="password",
    ),
    path("tokens/", accounts.tokens, name="tokens"),
    path("tokens/<int:token_id>/revoke/", accounts.revoke_token, name="revoke_token"),
    path("welcome/<str:token>/", accounts.welcome, name="welcome"),
    path("people/", accounts.people, name="people"),
    path("people/invite/", accounts.invite_curator, name="invite_curator"),
    path("people/<int:user_id>/reset/", accounts.reset_password, name="reset_password"),
    path("people/<int:user_id>/remove/", accounts.remove_person, name="remove_person"),
    path("jobs/", jobs.job_list, name="jobs"),
    path("jobs/<int:job_id>/cancel/", jobs.cancel_job, name="cancel_job"),
    path("jobs/<int:job_id>/retry/", jobs.retry_job, name="retry_job"),
    path("corpora/<int:corpus_id>/progress/", jobs.corpus_progress, name="corpus_progress"),
]
