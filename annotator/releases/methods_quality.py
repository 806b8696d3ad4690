"""The sentences of the methods paragraph on how good the gold is. Each topic says so if it was not measured."""

from collections.abc import Iterator

from annotator.agreement import Reason
from annotator.releases.data_card import Facts
from annotator.releases.prose import count, listed, percent, quoted, rate, some, spelt, units, was

_WHY_NO_INTERVAL = {
    Reason.FEW_POEMS: "too few poems for an interval",
    Reason.UNSTABLE: "too few informative poems for an interval",
    Reason.NO_SPREAD: "no interval, as resampling hardly varies it",
}


def unread(card: Facts) -> Iterator[str]:
    facts = card["unread"]
    for each in facts["acceptances"]:
        yield from _acceptance(each)
    if not facts["acceptances"] and (card["stanzas_by_basis"]["unread"] or facts["whole_poems"]):
        yield "the error rate of the unread schemes was not measured"
    if left_out := [units(number, scope) for scope, number in facts["left_out"].items() if number]:
        yield f"suggestions for {listed(left_out)} were accepted unread, and are not part of this release"
    if unused := facts["unused_samples"]:
        wrong, read = (sum(each[key] for each in unused) for key in ("wrong_units", "read"))
        samples = count(len(unused), "further sample" if facts["acceptances"] or left_out else "sample")
        text = f"{samples} of suggestions {was(len(unused))} drawn and not used"
        yield f"{text}, in which {some(wrong)} of the {spelt(read)} read {was(wrong)} corrected" if read else text


def _acceptance(facts: Facts) -> Iterator[str]:
    among = f" in the poems that matched {quoted(facts['search'])}" if facts["search"] else ""
    yield (
        f"the suggestions for {units(facts['accepted'], facts['scope'])}{among} were accepted unread"
        f" at a confidence of at least {100 * facts['threshold']:g}%"
        + (f", and {spelt(facts['standing'])} of them remained so" if facts["standing"] < facts["accepted"] else "")
    )
    if not facts["unit_error"]:
        yield "their error rate was not measured"
        return
    text = f"beforehand, a curator checked a random sample of {count(facts['sample_size'], 'such suggestion')}"
    text += f", seeing each, and corrected {some(facts['wrong_units'])}"
    text += f" (error rate {rate(facts['unit_error'])}"
    text += f"; per line pair {rate(facts['pair_error'])})" if facts["pair_error"] else ")"
    if facts["left_out"]:
        text += f"; {spelt(facts['left_out'])} more had been drawn, and dropped out by an edit or a removal"
    yield text


def agreement(card: Facts) -> Iterator[str]:
    campaigns = [each for each in card["campaigns"] if each["units"]]
    several = sum(bool(each["work"]["answers"]) for each in card["campaigns"]) > 1
    for campaign in campaigns:
        text = f"in {quoted(campaign['name'])}, " if several else ""
        text += f"on {units(campaign['units'], campaign['scope'])} annotated at least twice without suggestions"
        text += " (a source file's scheme counting as one annotation)" if campaign["count_source_labels"] else ""
        name = "Cohen's κ" if campaign["annotators"] == 2 else "κ, pooled over the annotators,"
        yield f"{text}, {_figures(campaign, name)}"
    for second in card["second_readings"]:
        yield from _tenth(second) if second["route"] == "tenth" else _blank_sheet(second)
    measured = [*campaigns, *card["second_readings"]]
    if any(each[key]["low"] is not None for each in measured for key in ("scheme_kappa", "link_kappa")):
        yield "the intervals of κ come from a bootstrap over poems"
    if not measured:
        has_double = any(each["work"]["units_answered_twice"] for each in card["campaigns"])
        why = ", as no blind poem was annotated twice" if has_double else ""
        yield f"inter-annotator agreement was not measured{why}"


def _tenth(facts: Facts) -> Iterator[str]:
    text = f"of the {count(facts['population'], 'poem')} that a curator had read throughout, {spelt(facts['poems'])}"
    yield f"{text} {was(facts['poems'])} drawn at random for a second annotator, who saw neither gold nor suggestions"
    if facts["units"] < facts["drawn_units"]:
        text = (
            f"on the {spelt(facts['units'])} of their {units(facts['drawn_units'], facts['scope'])} that both had read"
        )
    else:
        text = f"on these {units(facts['units'], facts['scope'])}"
    text += f", {_figures(facts)}"
    if aided := facts["saw_suggestions"]:
        text += f"; the curator had seen a suggestion for {some(aided, facts['units'])} of them"
    yield text
    if facts["population"] < facts["distinct_poems"]:
        text = f"these figures hold for the poems that had been read, not for all {spelt(facts['distinct_poems'])}"
        if (drawn := facts["least_sure"])["lean"]:
            text += f": of the {spelt(drawn['poems'])} drawn, {among_least_sure(drawn)}"
        yield text


def among_least_sure(facts: Facts) -> str:
    """Say how many of some poems, which have just been counted, the model is least sure of."""
    return (
        f"{some(facts['among'], facts['poems'])} {was(facts['among'])} among the {spelt(facts['size'])}"
        f" (of {facts['rated']:,}) with the least confident suggestions"
    )


def _blank_sheet(facts: Facts) -> Iterator[str]:
    yield (
        f"between the blind spreadsheet of {facts['annotator']} and the gold as it stood before, on"
        f" {units(facts['units'], facts['scope'])} not recorded as a random sample, {_figures(facts)}"
    )


def _figures(facts: Facts, name: str = "Cohen's κ") -> str:
    text = f"exact agreement was {percent(facts['exact']['value'])}"
    measures = {"whole schemes": facts["scheme_kappa"], "line pairs": facts["link_kappa"]}
    if defined := {on: kappa for on, kappa in measures.items() if kappa["value"] is not None}:
        values = [f"{kappa['value']:.2f} on {on}" for on, kappa in defined.items()]
        intervals = [_interval(kappa) for kappa in defined.values()]
        # The same reason for having no interval is given once.
        if len(set(intervals)) == 1 and "CI" not in intervals[0]:
            text += f", and {name} was {listed(values)} ({intervals[0]})"
        else:
            text += f", and {name} was {listed(map('{} ({})'.format, values, intervals))}"
    if undefined := [on for on in measures if on not in defined]:
        text += f"; κ on {listed(undefined)} is undefined, as the answers do not vary"
    return text


def _interval(kappa: Facts) -> str:
    if kappa["low"] is None:
        return _WHY_NO_INTERVAL.get(kappa["reason"], "no interval")
    return f"95% CI {kappa['low']:.2f} to {kappa['high']:.2f}"


def review(card: Facts) -> Iterator[str]:
    facts, still_open = card["review"], card["open_flags"]
    scope, flagged = facts["scope"], facts["settled"] + still_open
    if facts["checked"]:
        yield _checks(facts)
    if own := facts["never_doubted"]:
        which = f"the {spelt(own)} whose gold" if own < facts["checked"] else "these, whose gold"
        yield f"the checks never doubt a curator's decision, so they are no test of {which} a curator set directly"
    if flagged:
        fate = [f"a curator settled {some(facts['settled'], flagged)}"] if facts["settled"] else []
        fate += [f"{some(still_open, flagged)} remained open"] if still_open else []
        yield f"flags for review were raised on {units(flagged, scope)}; {listed(fate)}"
    else:
        could_flag = facts["checked"] > facts["never_doubted"]
        yield "no flag had to be settled" if could_flag else "no separate review of the schemes is recorded"
    if facts["checked"] and facts["waiting"]:
        yield f"the latest changes to {units(facts['waiting'], scope)} had not been checked"
    if facts["sent_back"]:
        sent_back = count(facts["sent_back"], "answer")
        yield f"a curator sent {sent_back} back for another look; agreement is measured on what was given before"
    if disputed := facts["disputed"]:
        text = f"the schemes given for {units(disputed, scope)} differed from each other or from the gold"
        text += f", and a curator decided on {some(facts['disputed_decided'], disputed)} of them"
        yield text if card["without_answers"] else f"{text}; the release lists every case"


def _checks(facts: Facts) -> str:
    checked = units(facts["checked"], facts["checked_scope"])
    text = f"automatic checks for conflicting and doubtful schemes ran on {checked}"
    heard = facts["checked_by_model"]
    if not heard:
        return f"{text}, though not by sound, as the model does not know the language"
    text += ", using a rhyme model" + (f" for {spelt(heard)} of them" if heard < facts["checked"] else "")
    if facts["in_training"]:
        text += f"; {some(facts['in_training'], facts['checked'])} had been in the model's training data"
    if facts["audited"]:
        text += f"; {some(facts['audited'], heard)} {was(facts['audited'])} judged by models trained without the poem"
    return text


def noise(card: Facts) -> Iterator[str]:
    if not (facts := card["noise"]):
        other = "other " if card["unread"]["acceptances"] else ""
        yield f"the noise that remains in the {other}gold was not estimated"
        return
    text = f"to estimate noise, a curator re-annotated, without seeing any scheme, a random {spelt(facts['read'])}"
    text += f" of the {units(facts['population'], facts['scope'])} that had an annotator's or a source file's scheme"
    if card["noise_samples"] > 1:
        text += f" (one of {spelt(card['noise_samples'])} such samples)"
    yield text
    yield f"by this reading, before review {_error_rates(facts['before'])}"
    yield f"after review, with the best supported answer standing in for missing gold, {_error_rates(facts['after'])}"


def _error_rates(rates: Facts) -> str:
    wrong, missed = rates["wrong"], rates["missed"]
    first = f"{_share(wrong, 'marked rhyme pair')} wrong ({rate(wrong)})" if wrong else "no rhyme was marked"
    second = f"{_share(missed, 'rhyme')} missed ({rate(missed)})" if missed else "there was no rhyme to miss"
    return f"{first} and {second}"


def _share(found: Facts, noun: str) -> str:
    return f"{some(found['count'])} of {count(found['pairs'], noun)} {was(found['count'])}"
