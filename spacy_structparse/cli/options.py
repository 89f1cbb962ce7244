"""Options that several commands take."""

from typing import Annotated

import typer

from ..line_breaks import LineBreaks

ModelOption = Annotated[
    str | None,
    typer.Option("--model", "-m", help="A pipeline's name or folder.", show_default="bundled"),
]
GpuOption = Annotated[int, typer.Option("--gpu-id", "-g", help="The GPU to use, or -1 for CPU.")]
OutputOption = Annotated[
    str | None,  # A Path would lose the slash that marks a folder.
    typer.Option(
        "--output", "-o", metavar="PATH", help="Where to write.", show_default="standard output"
    ),
]
LinesOption = Annotated[bool, typer.Option("--lines", help="Each line is one sentence.")]
LineBreaksOption = Annotated[
    LineBreaks | None,
    typer.Option(help="Whether a line break ends a sentence.", show_default="the model's, or auto"),
]
FunctionsOption = Annotated[
    bool, typer.Option("--functions", help="Show function tags in trees, as in NP-SBJ.")
]
RepairOption = Annotated[
    bool, typer.Option("--repair", help="Bring MASC's or CRAFT's trees to Penn's conventions.")
]
