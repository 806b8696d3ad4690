from django.contrib.auth import views as auth
from django.urls import path, reverse_lazy

from annotator.accounts import data_views, views
from annotator.accounts.forms import LoginForm

urlpatterns = [
    path("login/", auth.LoginView.as_view(template_name="accounts/login.html", form_class=LoginForm), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path(
        "password/",
        auth.PasswordChangeView.as_view(template_name="accounts/password.html", success_url=reverse_lazy("home")),
        name="password",
    ),
    path("tokens/", views.tokens, name="tokens"),
    path("tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke_token"),
    path("welcome/<str:token>/", views.welcome, name="welcome"),
    path("people/", views.people, name="people"),
    path("people/invite/", views.invite_curator, name="invite_curator"),
    path("people/links/<int:link_id>/", views.show_link, name="access_link"),
    path("people/links/<int:link_id>/revoke/", views.revoke_link, name="revoke_link"),
    path("people/<int:user_id>/reset/", views.reset_password, name="reset_password"),
    path("people/<int:user_id>/remove/", views.remove_person, name="remove_person"),
    path("people/<int:user_id>/erase/", data_views.erase_person, name="erase_person"),
    path("people/<int:user_id>/data/", data_views.download_persons_data, name="person_data"),
    path("my-data/", data_views.own_data_page, name="own_data"),
    path("my-data/download/", data_views.download_own_data, name="download_own_data"),
]
