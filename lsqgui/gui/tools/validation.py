"""Training and cross-validated error against the degree and the penalty."""

from typing import override

import numpy as np

from lsqgui.common.problems import FitError
from lsqgui.engine.sample import Array
from lsqgui.engine.selection.error_curves import ErrorCurve, ErrorProfile, compute_error_profile
from lsqgui.engine.spec import Spec
from lsqgui.gui.controller import Change, Controller
from lsqgui.gui.jobs import Worker
from lsqgui.gui.tools.chart import Chart
from lsqgui.gui.tools.page import ToolPage
from lsqgui.gui.widgets.controls import TextLabel, create_column, create_row, wrap_layout
from lsqgui.messages import tr
from lsqgui.render.frame import Axis

_MAX_ROWS = 2_000_000
_MAX_LIVE_ROWS = 2000


class ValidationPage(ToolPage):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.by_degree = Chart(tr("Error against degree"), tr("Click to set the degree."))
        self.by_penalty = Chart(tr("Error against λ"), tr("Click to set λ."))
        self.paths = Chart(tr("Coefficients against λ"), tr("Click to set λ."))
        self.note = TextLabel()
        self.worker = Worker()
        self._profile: ErrorProfile | None = None
        self._requested_fit: object = None
        self._charts = wrap_layout(create_row(self.by_degree, self.by_penalty, self.paths))
        self.setLayout(create_column((self._charts, 1), self.note))
        self.by_degree.clicked.connect(self._set_degree)
        self.by_penalty.clicked.connect(self._set_penalty)
        self.paths.clicked.connect(self._set_penalty)

    def _set_degree(self, value: float) -> None:
        if self._profile:
            degrees = self._profile.degrees.grid
            self.controller.set_spec(
                tr("Degree"), degree=int(degrees[np.abs(degrees - value).argmin()])
            )

    def _set_penalty(self, value: float) -> None:
        if self._profile:
            penalty = float(f"{value:.2g}") if value >= self._profile.penalties.grid.min() else 0.0
            self.controller.set_spec(tr("Penalty"), **{self._profile.penalty: penalty})

    def _draw_profile(self, spec: Spec, outcome: ErrorProfile | str) -> None:
        self._profile = None if isinstance(outcome, str) else outcome
        self._charts.setVisible(self._profile is not None)
        if isinstance(outcome, str):
            self.note.show_text(outcome)
            return

        def list_lines(errors: ErrorCurve) -> list[tuple[str, Array]]:
            return [("", errors.training), ("", errors.validation)]

        penalty = Axis(tr("Ridge λ") if outcome.penalty == "ridge" else tr("Lasso"), True)
        penalty_value = spec.ridge if outcome.penalty == "ridge" else spec.lasso
        self.by_degree.draw_lines(
            (Axis(tr("Degree")), Axis(tr("Error"), True)),
            outcome.degrees.grid,
            list_lines(outcome.degrees),
            spec.degree,
        )
        self.by_penalty.draw_lines(
            (penalty, Axis("", True)),
            outcome.penalties.grid,
            list_lines(outcome.penalties),
            penalty_value,
        )
        self.paths.draw_lines(
            (penalty, Axis(tr("Coefficients"))),
            outcome.penalties.grid,
            [("", path) for path in outcome.paths[:40]],
            penalty_value,
        )
        notes = [
            tr(
                "Blue is the training error and orange the cross-validated error. Click where "
                "orange is low."
            )
        ]
        if spec.loss != "squares":
            notes.append(tr("These are for least squares."))
        if len(self.controller.current_fits) > 1:
            notes.append(tr("This is the first series."))
        self.note.show_text(" ".join(notes))

    @override
    def refresh_view(self, change: Change) -> None:
        controller = self.controller
        fits = self.controller.current_fits
        if Change.FITS not in change or (
            controller.gesture_active and len(controller.document) > _MAX_LIVE_ROWS
        ):
            return
        if (
            not fits
            or fits[0].result.spec.model is not None
            or len(controller.document) > _MAX_ROWS
        ):
            self._requested_fit = None
            self.worker.cancel_tasks()
            self._draw_profile(
                Spec(),
                tr("This panel needs a polynomial fit of up to {count} rows.", count=_MAX_ROWS),
            )
        elif self._requested_fit is not fits[0] and not controller.stale:
            self._requested_fit = fits[0]
            series = fits[0].series
            spec = fits[0].result.spec
            sample = series.build_sample().copy()

            def compute_profile() -> ErrorProfile | str:
                try:
                    return compute_error_profile(sample, spec)
                except (FitError, np.linalg.LinAlgError) as error:
                    return str(error)

            self.note.show_text(
                tr("Working…") if len(sample) > _MAX_LIVE_ROWS else self.note.text()
            )
            self.worker.submit_task(
                compute_profile,
                lambda outcome: self._draw_profile(spec, outcome),
                preemptible=not controller.gesture_active,
            )

    @override
    def release_resources(self) -> None:
        self.worker.stop_tasks()
