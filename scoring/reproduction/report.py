"""Write the report: Markdown, its plots, and every figure as JSON."""

import json
from dataclasses import asdict
from pathlib import Path
from string import Template

from corpora.verse import InputError
from scoring.reproduction import conclusions, plots, presets, tables
from scoring.reproduction.sources import ANTIK, DTR, DTR_DEV, HIPHOP, WITH_ASSONANCE
from scoring.reproduction.study import Findings

_TEMPLATE = Path(__file__).with_name("report.md")
_NAME = "report.md"


def check_folder(out: Path) -> None:
    """Before hours of training: the report may replace an earlier one, but nothing of the user's."""
    path, title = out / _NAME, _TEMPLATE.read_bytes().splitlines()[0]
    if path.exists() and not path.read_bytes().startswith(title):
        raise InputError(f"{path} exists and was not written by this command; choose another folder with --out.")


def write(findings: Findings, out: Path) -> Path:
    plots.write_all(findings, out)
    (out / "figures.json").write_text(json.dumps(asdict(findings), ensure_ascii=False) + "\n", encoding="utf-8")
    report = Template(_TEMPLATE.read_text(encoding="utf-8")).substitute(_parts(findings))
    (out / _NAME).write_text(report, encoding="utf-8")
    return out / _NAME


def _parts(findings: Findings) -> dict[str, str]:
    results, effort = findings.results, findings.effort
    of_paper = {preset.name: results[preset.name] for preset in presets.PAPER if preset.name in results}
    by_size = {f"{results[preset.name].pairs:,}": preset for preset in presets.CURVE}
    by_layers = {str(preset.layers): preset for preset in presets.LAYERS}
    warning = " **This is a trial run: its figures mean nothing.**" if effort.most_poems else ""
    return {
        "flags": f"--{effort.name} " * bool(effort.patience) + f"--seed {findings.seed}",
        "model": findings.model,
        "warning": warning,
        "epochs": _epochs(findings),
        "hiphop": _hiphop(findings),
        "flagged": f"{findings.flagged:,}",
        "stanzas": f"{findings.baseline.stanzas:,}",
        **{f"text_{n}": f"{size:,}" for n, size in enumerate(findings.baseline.trained_on.values())},
        "table_1": tables.corpora(findings),
        "rhyme_pairs": tables.rhyme_pairs(findings),
        "table_2": tables.schemes(findings),
        "table_3": tables.pairs(findings),
        "table_4": tables.sonnets(findings) if findings.sonnets else "Left out: the folder has no `sonnets.jsonl`.",
        "models": tables.models(of_paper, findings.shipped),
        "curve": tables.series(findings, "Pairs", by_size, [DTR, ANTIK, HIPHOP, WITH_ASSONANCE]),
        "layers": tables.series(findings, "Layers", by_layers, [DTR_DEV, DTR, ANTIK]),
        "false_rhymes": tables.noise(findings, "False rhymes", {p.false_rhymes: p for p in presets.FALSE_RHYMES}),
        "flipped": tables.noise(findings, "Flipped", {p.noise: p for p in presets.NOISE}),
        "starts": tables.starts(findings),
        "on_network": conclusions.network(findings),
        "on_network_errors": conclusions.network_errors(findings),
        "on_em": conclusions.em(findings),
        "on_em_errors": conclusions.em_errors(findings),
        "on_starts": conclusions.starts(findings),
        "on_noise": conclusions.noise(findings),
        "on_margin": conclusions.margin(findings),
        "on_flipped": conclusions.flipped(findings),
        "on_count": conclusions.count(findings),
        "on_counting": conclusions.ways_of_counting(findings),
        "on_layers": conclusions.layers(findings),
    }


def _epochs(findings: Findings) -> str:
    if not (effort := findings.effort).patience:
        return "As in the paper: 100, and 50 for the multilingual models."
    return (
        f"Training ends once the validation loss has not fallen for {effort.patience:,} batches, or with the epoch "
        f"that passes {effort.most_steps:,}, both counted for each corpus, and keeps its best epoch. The paper ran 100 "
        "epochs, and 50 for the multilingual models. DTR dev is part of the validation pairs, so it is a little high."
    )


def _hiphop(findings: Findings) -> str:
    if HIPHOP not in findings.shipped:
        return "Left out, with 4indeph: the folder has no `train-hiphop.csv` and `dev-hiphop.csv`."
    return (
        "The paper's German set is not available, so the pairs are English rap, from Condit-Schultz's Musical Corpus "
        "of Flow. The links are its transcribers'; rhyme against assonance is derived by rule. A model trained on "
        "German alone meets a foreign language here, so these figures do not compare with the paper's."
    )
