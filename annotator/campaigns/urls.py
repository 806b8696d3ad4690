from django.urls import path

from annotator.campaigns.views import agreement, campaigns, members

_CAMPAIGN = "campaigns/<int:campaign_id>/"
_MEMBER = f"{_CAMPAIGN}members/<int:user_id>/"

urlpatterns = [
    path("corpora/<int:corpus_id>/campaigns/", campaigns.campaign_list, name="campaigns"),
    path("corpora/<int:corpus_id>/campaigns/new/", campaigns.new_campaign, name="new_campaign"),
    path("join/<str:token>/", campaigns.join, name="join"),
    path(_CAMPAIGN, campaigns.dashboard, name="campaign"),
    path(f"{_CAMPAIGN}rules/", campaigns.edit_rules, name="campaign_rules"),
    path(f"{_CAMPAIGN}delete/", campaigns.delete_campaign, name="delete_campaign"),
    path(f"{_CAMPAIGN}link/", campaigns.change_link, name="campaign_link"),
    path(f"{_CAMPAIGN}take-part/", campaigns.take_part, name="take_part"),
    path(f"{_CAMPAIGN}progress.csv", campaigns.progress_csv, name="campaign_progress"),
    path(f"{_CAMPAIGN}answers/", members.answer_list, name="campaign_answers"),
    path(_MEMBER, members.member_page, name="member"),
    path(f"{_MEMBER}change/", members.change_member, name="change_member"),
    path(f"{_MEMBER}return/<int:unit_id>/", members.return_answer, name="return_answer"),
    path(f"{_CAMPAIGN}agreement/", agreement.agreement_page, name="agreement"),
    path(f"{_CAMPAIGN}agreement.csv", agreement.agreement_csv, name="agreement_csv"),
    path(f"{_CAMPAIGN}agreement/pair/", agreement.disagreements, name="disagreements"),
]
