"""Programs: kernel text that has been read and checked."""

import html
import os
import re
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from . import _core, _types
from ._core import Device
from .devices import device
from .errors import BadInputError, Error, KernelWarning

_MOST_BYTES = 16 << 20  # the parser refuses more, so a huge file need not be read to its end


@dataclass(frozen=True)
class Field:
    """A field or an array of a program. Components, if it has any, are one more axis."""

    name: str
    _type: int
    rank: int
    components: int
    _shaping: int
    is_changed: bool

    @property
    def dtype(self) -> np.dtype[Any]:
        return _types.dtype_of(self._type)

    @property
    def has_own_shape(self) -> bool:
        """Otherwise it has the simulation's."""
        return self._shaping != 0


class Program:
    """From text, or from the file that a `Path` names. `name` is for messages."""

    def __init__(self, text: "str | os.PathLike[str]", name: str = "<text>") -> None:
        if not isinstance(text, str | os.PathLike):
            raise TypeError(
                f"a program is text, a Path or a Program, but not {type(text).__name__}"
            )
        if isinstance(text, str) and re.fullmatch(r"[^\s#]+\.kern", text):
            raise BadInputError(f"a string is kernel text: for a file, pass Path({text!r})")
        if isinstance(text, str):
            characters = text.encode(errors="surrogatepass")
        else:
            with Path(text).open("rb") as file:
                characters, name = file.read(_MOST_BYTES + 1), os.fspath(text)
        self._parsed = _core.Parsed(characters, name.encode(errors="replace").decode())
        self.text = characters.decode("utf-8-sig", errors="replace")
        self.fields = {facts[0]: Field(*facts) for facts in self._parsed.fields()}
        self.kernels = tuple(self._parsed.kernels())
        self.parameters, self.states, self.reductions, self.records = (
            tuple(names) for names in self._parsed.scalars()
        )
        if complaints := self._parsed.warnings():
            warnings.warn(complaints.rstrip(), KernelWarning, stacklevel=2)

    def source(self, backend: Device | str | None = None, schedule: str = "") -> str:
        """What is generated for large arrays. A backend that is named needs no device."""
        if isinstance(backend, str) and ":" not in backend:
            return self._parsed.emit_for(backend, schedule)
        return self._parsed.emit(device(backend), schedule)

    def __repr__(self) -> str:
        return f"<kernport.Program with the kernels {', '.join(self.kernels)}>"

    def _repr_html_(self, where: Device | None = None, schedule: str = "") -> str:
        try:
            where = device(where)
            title, source = f"Generated for {where.backend}", self.source(where, schedule)
        except Error as error:
            title, source = "Nothing could be generated", str(error)
        return (
            f"<pre>{html.escape(self.text.strip())}</pre>"
            f"<details open><summary>{html.escape(title)}</summary>"
            f'<pre style="max-height: 30em; overflow: auto">{html.escape(source)}</pre></details>'
        )


ProgramLike = Program | str | os.PathLike[str]


def as_program(program: ProgramLike) -> Program:
    return program if isinstance(program, Program) else Program(program)
