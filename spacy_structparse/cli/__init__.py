"""The `structparse` command: thin commands over the public API."""

import signal
import sys

import typer

from ..errors import InputError
from .annotate import forms, parse
from .config import config
from .convert import convert
from .download import download, prepare_english, prepare_tibetan
from .evaluate import evaluate
from .lexicon import lexicon
from .search import complexity, search
from .tibetan import sentences, words
from .train import bundle, train

_STOP_SIGNALS = [
    s for s in signal.Signals if s.name in ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")
]

app = typer.Typer(
    help="Constituency trees, logical forms and Tibetan sentences, with spaCy.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
for command in (
    parse,
    search,
    complexity,
    forms,
    sentences,
    words,
    evaluate,
    convert,
    download,
    prepare_english,
    prepare_tibetan,
    lexicon,
    config,
):
    app.command()(command)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(train)
app.command(hidden=True)(bundle)


def main() -> None:
    """Run the command line. A mistake that the user can put right is one line and status 1."""
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    for number in _STOP_SIGNALS:
        if signal.getsignal(number) is not signal.SIG_IGN:  # As `nohup` leaves it.
            signal.signal(number, _stop)
    try:
        app(prog_name="structparse")
    except (InputError, OSError) as error:
        sys.exit(f"structparse: {error}")


def _stop(number: int, _: object) -> None:
    """End by an exception, which removes any draft. A second signal must not cut that short."""
    for other in _STOP_SIGNALS:
        signal.signal(other, signal.SIG_IGN)
    sys.exit(128 + number)
