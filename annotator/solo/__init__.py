"""Lets a curator annotate without a campaign, on the workbench. What they save is a decision, and so gold at once."""
