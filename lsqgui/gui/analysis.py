"""The fit and analysis tasks that the scheduler runs."""

from typing import TYPE_CHECKING, NamedTuple

from lsqgui.document.fitter import Fitter, SeriesFit
from lsqgui.export.record import Record, build_record

if TYPE_CHECKING:
    from lsqgui.engine.selection.comparison import FitEvidence

Fits = list[list[SeriesFit]]
_MAX_INLINE_ANALYSIS_ROWS = 300


class ComparisonEntry(NamedTuple):
    slot: int
    fitted: SeriesFit
    cv_error: float
    standing: FitEvidence | None


class FitAnalysis(NamedTuple):
    """Results that need a full scan or further fits: warnings, cross-validation and comparison."""

    records: list[Record]
    comparisons: list[ComparisonEntry]


def analyze_fits(fits: Fits) -> FitAnalysis:
    entries = [(slot, fitted) for slot, fit in enumerate(fits) for fitted in fit]
    comparisons = []
    if len(fits) > 1:
        from lsqgui.engine.selection.comparison import compare_results

        standings = iter(compare_results([fitted.result for _, fitted in entries if fitted.ok]))
        comparisons = [
            ComparisonEntry(slot, item, item.result.cv_error, next(standings))
            if item.ok
            else ComparisonEntry(slot, item, 0, None)
            for slot, item in entries
        ]
    return FitAnalysis([build_record(fitted) for fitted in fits[0]], comparisons)


def analyze_when_idle(fitter: Fitter, fits: Fits) -> FitAnalysis:
    analysis = analyze_fits(fits)
    fitter.precompute_updates()
    return analysis


def compute_fits(fitter: Fitter, in_gesture: bool) -> tuple[Fits, FitAnalysis | None]:
    """Return all fits, with their analysis if the document is small and needs no refits."""
    document = fitter.document
    fits = fitter.fit_all(in_gesture)
    results = [fitted.result for fit in fits for fitted in fit if fitted.ok]
    for result in results:
        # Evaluate the cached property now: the next edit changes the rows that it is verified on.
        _ = result.equation
    if len(document) > _MAX_INLINE_ANALYSIS_ROWS or any(
        result.solution.refit for result in results
    ):
        return fits, None
    if in_gesture and any(result.dof == 0 for result in results):  # no residual degrees of freedom
        return fits, None
    with document.lock:
        is_current = [fit[0].setup for fit in fits] == list(document.fits)
        return fits, analyze_fits(fits) if is_current and fits[0][
            0
        ].revision == document.revision else None
