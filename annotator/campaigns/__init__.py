"""The curator's side of a campaign: its rules, its plan of tasks and seats, its members and its figures."""

from annotator.campaigns.planning import plan
from annotator.campaigns.rules import create

__all__ = ["create", "plan"]
