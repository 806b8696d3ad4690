from annotator import campaigns
from annotator.models import Seat


def test_every_poem_gets_a_task_with_a_seat_for_each_annotator(anthology):
    campaign = campaigns.create(anthology, overlap=3)
    campaigns.plan(campaign)
    assert sorted(campaign.tasks.values_list("order", flat=True)) == list(range(21))
    assert Seat.objects.count() == 63
    assert campaign.tasks.filter(blind=True).count() == 5
