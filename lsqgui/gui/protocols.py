"""The services that views need from the main window, without a dependency on its class."""

from collections.abc import Callable, Sequence
from typing import Protocol

from lsqgui.document.document import Document

type BannerActions = Sequence[tuple[str, Callable[[], object]]]


class Notifier(Protocol):
    """Reports outcomes to the user. It outlives the banner and the status bar."""

    def show_banner(
        self, text: str, actions: BannerActions = (), warning: bool = False
    ) -> None: ...

    def show_status(self, text: str) -> None: ...

    def run_guarded(self, action: Callable[[], object]) -> None:
        """Call `action`, and report an expected error or a cancellation instead of raising it."""


class DocumentHost(Notifier, Protocol):
    """Displays the open document."""

    def finish_editing(self) -> None: ...

    def update_title(self) -> None: ...

    def show_document(self, document: Document) -> None: ...


class LayoutHost(Protocol):
    """Arranges the views."""

    def toggle_diagnostics(self) -> None: ...

    def reset_layout(self) -> None: ...

    def set_language(self, code: str) -> None: ...
