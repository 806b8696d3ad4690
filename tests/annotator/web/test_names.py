from django.template import RequestContext, Template

from annotator.models import User


def test_only_people_of_one_name_get_their_username_and_a_page_asks_once(db, rf, django_assert_num_queries):
    given = {"am1": "Anna Müller", "am2": "anna  Mu\u0308ller", "ben": "<Ben>", "cleo": "", "c2": "Cleo"}
    people = [User.objects.create(username=username, name=name) for username, name in given.items()]
    page = Template("{% load people %}{% for each in people %}{% person each %}|{% endfor %}")
    with django_assert_num_queries(1):
        shown = page.render(RequestContext(rf.get("/"), {"people": [*people, None]}))
    assert shown == "Anna Müller (am1)|anna  Mu\u0308ller (am2)|&lt;Ben&gt;|cleo|Cleo (c2)||"
