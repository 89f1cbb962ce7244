"""The options that all streaming commands take, and their exit status."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, fields
from functools import cached_property, wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any

import typer

from ..inputs import Inputs
from ..streaming.formats import AnyFormat, Format, Writer
from ..streaming.job import Job
from ..streaming.run import NoResultsError, Run
from ..streaming.sources import Sources
from .options import GpuOption, ModelOption, OutputOption

FormatOption = Annotated[
    Format | None, typer.Option("--format", "-f", show_default="by the output's suffix")
]


@dataclass
class Stream:
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            help="UTF-8 files or folders.", show_default="standard input", readable=False
        ),
    ] = None
    text: Annotated[str | None, typer.Option("--text", "-t", help="Read this instead.")] = None
    output: OutputOption = None
    model: ModelOption = None
    gpu_id: GpuOption = -1
    processes: Annotated[
        int | None, typer.Option("--processes", "-j", min=1, help="The cores to use.")
    ] = None
    ray: Annotated[bool, typer.Option("--ray", help="Run on a local Ray.")] = False
    ray_address: Annotated[str | None, typer.Option(help="Run on this Ray cluster.")] = None

    @cached_property
    def sources(self) -> Sources:
        return Sources(self.files or [], self.text)

    def inputs(self, *others: Path | None) -> Inputs:
        """The sources and the model, and whatever else the command reads."""
        return Inputs(*self.sources.paths, self.model, *others, stdin=self.sources.is_stdin)

    @contextmanager
    def running(self, kind: type[Job], **settings: Any) -> Iterator[tuple[Run, Iterable[bytes]]]:
        """A run of such a job, and its output. If anything was left out, the status is 1."""
        model = self.model
        if model and Path(model, "config.cfg").exists():  # A worker may be in another folder.
            model = str(Path(model).absolute())
        results_on_screen = self.output is None and sys.stdout.isatty()
        run = Run(
            kind(model=model, gpu_id=self.gpu_id, **settings),
            self.sources,
            self.processes,
            self.ray_address or ("local" if self.ray else None),
            show_progress=sys.stderr.isatty() and not results_on_screen,
        )
        try:
            with closing(run.results()) as results:
                yield run, run.job.finish(results)
        except NoResultsError:
            pass
        except BrokenPipeError:  # The reader has all it wants. Python would flush again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not run.is_complete():
            raise typer.Exit(1)

    def annotate(
        self,
        kind: type[Job],
        format: AnyFormat | None,
        *,
        reads: Iterable[Path | None] = (),
        suffixes: Mapping[str, AnyFormat] | None = None,
        **settings: Any,
    ) -> None:
        """Run such a job, and write its results. `reads` are the command's other inputs."""
        writer = Writer(self.output, format, self.inputs(*reads), suffixes)
        with self.running(kind, format=writer.format, **settings) as (run, results):
            writer.write(results, run.is_complete)


def streaming(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options of `Stream`, which it gets as its first argument."""
    shared = [
        Parameter(f.name, Parameter.POSITIONAL_OR_KEYWORD, default=f.default, annotation=f.type)
        for f in fields(Stream)
    ]

    @wraps(command)
    def with_stream(**values: Any) -> None:
        command(Stream(**{option.name: values.pop(option.name) for option in shared}), **values)

    _, *own = signature(command).parameters.values()
    # An argument of the command's own comes before the files.
    options = sorted(shared + own, key=lambda option: option.default is not Parameter.empty)
    with_stream.__signature__ = signature(command).replace(parameters=options)  # type: ignore[attr-defined]
    with_stream.__annotations__ = {option.name: option.annotation for option in options}
    return with_stream
