from django.urls import reverse

from annotator.models import Campaign


def test_loading_the_demo_leads_to_suggestions_kappa_and_flags(curator):
    page = curator.post(reverse("load_demo"), follow=True).text
    campaign = Campaign.objects.get()
    places = [
        campaign.corpus.poems.earliest("pk").get_absolute_url(),
        reverse("agreement", args=[campaign.pk]),
        reverse("review", args=[campaign.corpus_id]),
    ]
    assert all(f'href="{place}"' in page for place in places)
