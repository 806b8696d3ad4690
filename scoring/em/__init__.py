"""Reddy and Knight's (2011) unsupervised discovery of rhyme schemes, by expectation maximisation. No torch."""

from scoring.em.model import Model, Posterior
from scoring.em.starts import STARTS, Start, sampled
from scoring.em.tagging import PoemGuess, StanzaGuess, stanza_words, tag

__all__ = ["STARTS", "Model", "PoemGuess", "Posterior", "StanzaGuess", "Start", "sampled", "stanza_words", "tag"]
