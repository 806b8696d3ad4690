"""How far annotators agree: plain data in, plain data out, without Django. docs/agreement.md has the methods.

report = compare([Answer("ada", "poem 1", "stanza 1", scheme), ...], min_shared=20)
report.pooled["scheme_kappa"].value     # or None, and then `.reason` says why
report.pair("ada", "ben").stanzas
"""

from annotator.agreement.answers import Answer, Disagreement, disagreements
from annotator.agreement.figure import MEASURES, Figure, Reason
from annotator.agreement.output import rows, to_json
from annotator.agreement.rates import Anchoring, Match, anchoring, proportion
from annotator.agreement.report import Agreement, Report, compare

__all__ = [
    "MEASURES",
    "Agreement",
    "Anchoring",
    "Answer",
    "Disagreement",
    "Figure",
    "Match",
    "Reason",
    "Report",
    "anchoring",
    "compare",
    "disagreements",
    "proportion",
    "rows",
    "to_json",
]
