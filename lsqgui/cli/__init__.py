"""The `lsqgui` command."""

import gc
import io
import sys
from collections.abc import Sequence

from lsqgui.common.problems import FitError, UsageError
from lsqgui.data.encoding import preload_detector


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command. The exit status is 0 on success, 1 for bad input and 2 for bad usage."""
    warm_up_thread = preload_detector()
    from lsqgui.cli import arguments, commands
    from lsqgui.cli.terminal import print_error, print_message
    from lsqgui.document.storage import log_unexpected_error

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    tokens = list(sys.argv[1:] if argv is None else argv)
    command = tokens.pop(0) if tokens[:1] in (["fit"], ["rank"]) else ""
    options = arguments.parse_arguments(command, tokens)
    try:
        if command:
            warm_up_thread.join()
            run_command = commands.run_fit if command == "fit" else commands.run_rank
            return run_command(options.pop("files"), options)
        from lsqgui.gui.launch import launch

        launch(options.pop("files", None), options, report_in_window=True)
        return 0
    except FitError as error:
        print_error(error)
        return 2 if isinstance(error, UsageError) else 1
    except MemoryError:
        print_error(FitError("out_of_memory"))
        return 1
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        print_message(log_unexpected_error(error))
        return 1


def program() -> int:
    """Process entry point: call `main` with the garbage collector tuned for startup."""
    # Nearly all objects allocated by imports live until exit, so collecting them wastes time.
    gc.set_threshold(30_000)
    status = main()
    gc.freeze()
    return status
