"""Accounts: logging in, one-time links, API tokens and the list of people."""
