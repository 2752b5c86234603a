"""Batch fitting: one model on many files, or many models on one series."""

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from lsqgui.common.problems import FitError
from lsqgui.common.progress import report_progress, track_progress_step, use_progress_callback
from lsqgui.document.document import Document
from lsqgui.document.fitter import Fitter
from lsqgui.engine.sample import Sample
from lsqgui.engine.spec import Spec
from lsqgui.export.record import Record, build_error_record, build_record

if TYPE_CHECKING:
    from lsqgui.export.ranking import Ranking


def fit_path(path: str, opener: Callable[[str], Document]) -> list[Record]:
    """Return one record per series, or a single error record if `path` cannot be read."""
    try:
        fits = Fitter(opener(path)).fit()
    except FitError as error:
        return [build_error_record(path, error)]
    return [build_record(fitted, path) for fitted in fits]


def fit_files(paths: Sequence[str], opener: Callable[[str], Document]) -> Iterator[list[Record]]:
    for index, path in enumerate(paths):
        with track_progress_step(index, len(paths)):
            records = fit_path(path, opener)
        yield records


def fit_files_in_parallel(
    paths: Sequence[str], opener: Callable[[str], Document]
) -> Iterator[list[Record]]:
    """Fit `paths` in a process pool, for the command line. `opener` must be picklable."""
    import multiprocessing

    yield from fit_files(paths[:1], opener)  # forked workers then inherit the imported modules
    with multiprocessing.Pool(min(os.cpu_count() or 1, 8), _ignore_sigint) as pool:
        for index, records in enumerate(
            pool.imap(partial(_fit_without_progress, opener=opener), paths[1:], 8)
        ):
            report_progress(index / len(paths))
            yield records


def _ignore_sigint() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _fit_without_progress(path: str, opener: Callable[[str], Document]) -> list[Record]:
    with use_progress_callback(None):
        return fit_path(path, opener)


def rank_series(sample: Sample, base: Spec) -> Iterator[Ranking]:
    """Yield the updated ranking after each candidate model is fitted."""
    from lsqgui.engine.selection.ranking import fit_candidates
    from lsqgui.export.ranking import describe_ranking

    candidates = []
    for candidate in fit_candidates(sample, base):
        candidates.append(candidate)
        yield describe_ranking(candidates)
