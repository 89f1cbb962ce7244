"""The setting `line_breaks`: whether a single line break ends a sentence."""

from typing import Literal

LineBreaks = Literal["auto", "split", "join"]
