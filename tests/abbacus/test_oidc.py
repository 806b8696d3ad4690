import pytest
import requests
from oidc_provider_mock import run_server_in_thread

from annotator.accounts import removal
from annotator.models import User
from tests.services import free_port

pytestmark = pytest.mark.django_db


@pytest.fixture
def provider(settings):
    with run_server_in_thread() as server:
        settings.OIDC_ISSUER = f"http://localhost:{server.server_port}"
        settings.OIDC_RP_CLIENT_ID, settings.OIDC_RP_CLIENT_SECRET = "abbacus", "secret"
        settings.AUTHENTICATION_BACKENDS = [*settings.AUTHENTICATION_BACKENDS, "abbacus.oidc.Backend"]
        requests.put(f"{settings.OIDC_ISSUER}/users/s-1", json={"name": "Alice", "preferred_username": "carla"})
        yield


def through_the_provider(client, answer):
    form = client.get("/oidc/start/?next=/password/").url
    return client.get(requests.post(form, data=answer, allow_redirects=False).headers["Location"], follow=True)


def test_a_university_login_makes_one_account_without_rights(client, provider, carla):
    assert "university account" in client.get("/login/").text
    for _ in range(2):
        assert through_the_provider(client, {"sub": "s-1"}).redirect_chain == [("/password/", 302)]
    student = User.objects.exclude(pk=carla.pk).get()
    assert (student.name, student.is_curator, client.get("/people/").status_code) == ("Alice", False, 403)
    removal.remove_account(student)
    assert client.get("/").status_code == 302


def test_a_refusal_is_explained(client, provider):
    assert "university login did not work" in through_the_provider(client, {"action": "deny"}).text


def test_a_provider_that_is_down_is_explained(client, settings):
    settings.OIDC_ISSUER = f"http://127.0.0.1:{free_port()}"
    assert "university login did not work" in client.get("/oidc/start/", follow=True).text


def test_without_a_provider_there_is_no_such_login(client):
    assert "university" not in client.get("/login/").text
    assert client.get("/oidc/start/").status_code == 404
