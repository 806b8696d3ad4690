import json
import time
from types import SimpleNamespace

import flask
import pytest
import requests
from oidc_provider_mock import run_server_in_thread

from abbacus import oidc
from annotator.accounts import removal
from annotator.models import User
from tests.services import free_port

pytestmark = pytest.mark.django_db
BASIC, POST = "client_secret_basic", "client_secret_post"


@pytest.fixture
def provider(settings):
    """The mock provider. `changes` alters its replies by path, and `tries` lists how it was shown the secret."""
    provider = SimpleNamespace(changes={}, tries=[])
    oidc._discover.cache_clear()
    with run_server_in_thread() as server:

        @server.app.after_request
        def alter(response):
            if flask.request.path == "/oauth2/token":
                provider.tries.append(POST if "client_secret" in flask.request.form else BASIC)
            if change := provider.changes.get(flask.request.path):
                response.data = json.dumps({key: value for key, value in (response.json | change).items() if value})
            return response

        settings.OIDC_ISSUER = f"http://localhost:{server.server_port}"
        settings.OIDC_RP_CLIENT_ID, settings.OIDC_RP_CLIENT_SECRET = "abbacus", "secret"
        settings.AUTHENTICATION_BACKENDS = [*settings.AUTHENTICATION_BACKENDS, "abbacus.oidc.Backend"]
        requests.put(f"{settings.OIDC_ISSUER}/users/s-1", json={"name": "Alice", "preferred_username": "carla"})
        yield provider


def through_the_provider(client, answer):
    form = client.get("/oidc/start/?next=/password/").url
    return client.get(requests.post(form, data=answer, allow_redirects=False).headers["Location"], follow=True)


def logs_in(client):
    return through_the_provider(client, {"sub": "s-1"}).redirect_chain == [("/password/", 302)]


def test_a_university_login_makes_one_account_without_rights(client, provider, carla):
    assert "university account" in client.get("/login/").text
    for _ in range(2):
        assert through_the_provider(client, {"sub": "s-1"}).redirect_chain == [("/password/", 302)]
    student = User.objects.exclude(pk=carla.pk).get()
    assert (student.name, student.is_curator, client.get("/people/").status_code) == ("Alice", False, 403)
    removal.remove_account(student)
    assert client.get("/").status_code == 302


@pytest.mark.parametrize(
    ("registered", "offered", "tries"),
    [
        (BASIC, None, [BASIC]),
        (BASIC, [POST, BASIC], [BASIC]),
        (POST, ["private_key_jwt", POST], [POST]),
        (POST, [POST, BASIC], [BASIC, POST]),
    ],
)
def test_the_secret_is_shown_in_a_way_that_the_provider_offers(client, provider, settings, registered, offered, tries):
    wish = {"redirect_uris": ["http://testserver/oidc/callback/"], "token_endpoint_auth_method": registered}
    given = requests.post(f"{settings.OIDC_ISSUER}/oauth2/clients", json=wish).json()
    settings.OIDC_RP_CLIENT_ID, settings.OIDC_RP_CLIENT_SECRET = given["client_id"], given["client_secret"]
    provider.changes["/.well-known/openid-configuration"] = {"token_endpoint_auth_methods_supported": offered}
    assert logs_in(client)
    assert provider.tries == tries


def test_a_site_that_is_registered_for_post_logs_in_however_basic_is_refused(client, provider, monkeypatch):
    def post(url, data, **options):
        if not options.get("auth"):
            return requests.request("POST", url, data=data, **options)
        assert "client_id" not in data
        return SimpleNamespace(status_code=400, text='{"error": "unauthorized_client"}')

    monkeypatch.setattr(requests, "post", post)
    provider.changes["/.well-known/openid-configuration"] = {"token_endpoint_auth_methods_supported": [BASIC, POST]}
    assert (logs_in(client), provider.tries) == (True, [POST])


def test_a_provider_that_takes_no_secret_is_not_sent_one(client, provider, caplog):
    provider.changes["/.well-known/openid-configuration"] = {"token_endpoint_auth_methods_supported": ["none"]}
    assert (logs_in(client), provider.tries) == (False, [])
    assert "takes no client secret" in caplog.text


@pytest.mark.parametrize(("minutes", "allowed"), [(2, True), (-62, True), (10, False), (-70, False)])
def test_the_providers_clock_may_be_a_few_minutes_off(client, provider, monkeypatch, minutes, allowed):
    """Its tokens last for an hour."""
    clock = SimpleNamespace(time=lambda: time.time() + 60 * minutes)
    monkeypatch.setattr("authlib.oidc.core.grants.util.time", clock)
    assert logs_in(client) == allowed


def test_names_come_from_the_id_token_where_the_user_info_lacks_them(client, provider):
    provider.changes["/userinfo"] = {"name": None, "preferred_username": None}
    assert logs_in(client)
    assert (User.objects.get().name, User.objects.get().username[:6]) == ("Alice", "carla-")


def test_a_name_in_two_parts_is_joined(client, provider, settings):
    requests.put(f"{settings.OIDC_ISSUER}/users/s-1", json={"given_name": "Alice", "family_name": "Moor"})
    assert logs_in(client)
    assert User.objects.get().name == "Alice Moor"


def test_user_info_about_somebody_else_is_refused(client, provider):
    provider.changes["/userinfo"] = {"sub": "s-2"}
    assert (logs_in(client), User.objects.exists()) == (False, False)


def test_a_refusal_is_explained(client, provider):
    assert "university login did not work" in through_the_provider(client, {"action": "deny"}).text


def test_a_provider_that_is_down_is_explained(client, settings):
    settings.OIDC_ISSUER = f"http://127.0.0.1:{free_port()}"
    assert "university login did not work" in client.get("/oidc/start/", follow=True).text


def test_without_a_provider_there_is_no_such_login(client):
    assert "university" not in client.get("/login/").text
    assert client.get("/oidc/start/").status_code == 404
