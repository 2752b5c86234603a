"""Model rankings as JSON-compatible records and as a table."""

from collections.abc import Sequence
from typing import NamedTuple

from lsqgui.document.records import to_json
from lsqgui.engine.inference.parameter_count import count_free_parameters
from lsqgui.engine.selection.comparison import convert_to_weights
from lsqgui.engine.selection.ranking import Candidate, group_ties
from lsqgui.export.record import Record
from lsqgui.export.rounding import format_r_squared, format_significant
from lsqgui.export.sections import Section
from lsqgui.export.wording import format_model_title
from lsqgui.messages import mark_for_translation, tr

_OMISSION_MESSAGES = {
    "not_converged": mark_for_translation("Left out, not converged: {models}."),
    "undetermined": mark_for_translation("Left out, undetermined by these data: {models}."),
    "singular": mark_for_translation(
        "Left out, with a pole or spike between the points: {models}."
    ),
}


class Ranking(NamedTuple):
    records: list[Record]  # best first
    omissions: list[str]  # sentences that name the models which were fitted but not ranked


def describe_ranking(candidates: Sequence[Candidate]) -> Ranking:
    ranked = list[Candidate]()
    ranks = list[int]()
    for group in group_ties(candidates):
        ranks += [len(ranked) + 1] * len(group)
        ranked += group
    weights = convert_to_weights([candidate.score for candidate in ranked])
    akaike_weights = convert_to_weights([candidate.result.aicc for candidate in ranked])
    records = [
        {
            "rank": rank,
            "tied": ranks.count(rank) > 1,
            "title": format_model_title(result.spec),
            "model": result.spec.model,
            "degree": None if result.spec.model else result.spec.degree,
            "parameter_count": round(count_free_parameters(result)),
            "score": score,
            "weight": weight,
            **{key: getattr(result, key) for key in ("rss", "r_squared", "aicc", "cv_error")},
            "akaike_weight": akaike_weight,
            "equation": result.equation.text(),
            "warnings": [problem.code for problem in result.solution.problems],
        }
        for (result, score, _), rank, weight, akaike_weight in zip(
            ranked, ranks, weights, akaike_weights
        )
    ]
    omissions = [
        tr(template, models="; ".join(titles))
        for defect, template in _OMISSION_MESSAGES.items()
        if (titles := [format_model_title(c.result.spec) for c in candidates if c.defect == defect])
    ]
    return Ranking(to_json(records, infinite=False), omissions)


def build_ranking_section(records: list[Record]) -> Section:
    header = [
        tr("Model"),
        tr("Rank"),
        tr("Parameters"),
        tr("Evidence"),
        tr("RSS"),
        tr("R²"),
        tr("CV error"),
    ]
    rows = [
        [
            item["title"],
            tr("{rank} (tie)", rank=item["rank"]) if item["tied"] else str(item["rank"]),
            str(item["parameter_count"]),
            format_significant(item["weight"], 2),
            format_significant(item["rss"]),
            format_r_squared(item["r_squared"]),
            format_significant(item["cv_error"], 4),
        ]
        for item in records
    ]
    return Section("", header, rows)
