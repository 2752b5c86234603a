"""Opening a window, within a running application or as the whole program."""

import sys
from collections.abc import Mapping
from types import TracebackType
from typing import TYPE_CHECKING, Any

from lsqgui.data.encoding import preload_detector
from lsqgui.document.document import Document
from lsqgui.document.opening import apply_options, open_document
from lsqgui.document.storage import log_unexpected_error
from lsqgui.gui.display import running_application, start_on_display

if TYPE_CHECKING:
    from lsqgui.gui.window import Window

_open_windows: list[Window] = []  # keeps windows alive for callers that drop them


def report_unexpected(
    error_type: type[BaseException], error: BaseException, traceback: TracebackType | None
) -> None:
    """Log `error` and show it in the newest window, without ending the event loop."""
    message = log_unexpected_error(error)
    for window in _open_windows[-1:]:
        window.banner.show_message(message, warning=True)


def launch(source: Any, options: Mapping[str, Any], report_in_window: bool = False) -> Window:
    """Open a window on `source`, which is a path, a document or None.

    A read error is raised, or shown in the window if `report_in_window` is true.
    """
    if source is None:
        apply_options(source := Document.create_blank(), options)
    elif not isinstance(source, Document) and (not report_in_window or source == "-"):
        source = open_document(source, options)
    warm_up_thread = None if isinstance(source, Document) else preload_detector()
    owned_application = None if running_application() else start_on_display()
    from lsqgui.gui.files.readers import create_file_reader
    from lsqgui.gui.settings import apply_language
    from lsqgui.gui.window import Window

    apply_language()
    # With the default interval, the GUI thread waits 5 ms for the GIL after each numpy call.
    sys.setswitchinterval(min(sys.getswitchinterval(), 0.0005))
    if warm_up_thread:
        warm_up_thread.join()
    window = Window()
    _open_windows[:] = [*(other for other in _open_windows if other.is_open), window]
    if isinstance(source, Document):
        window.files.reader = (
            create_file_reader(source.source.path, {}) if source.source.path else None
        )
        window.show_document(source)
    else:
        try:
            window.files.open_path(source, options)
        except Exception as error:
            report_unexpected(type(error), error, error.__traceback__)
    window.show()
    if window.banner.isHidden():
        window.files.offer_recovery()
    if owned_application:
        import signal

        owned_application.setApplicationName("lsqgui")
        owned_application.setDesktopFileName("lsqgui")
        owned_application.file_opened.connect(window.files.open_path)
        previous_hook = sys.excepthook
        sys.excepthook = report_unexpected
        previous_handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
        owned_application.exec()
        owned_application.file_opened.disconnect()
        sys.excepthook = previous_hook
        signal.signal(signal.SIGINT, previous_handler)
    return window
