"""Conditions, loops and early exits, nested at random, do what the same text does in Python."""

import random
import re

import numpy as np
from numpy.testing import assert_array_equal

CELLS = 37


class Author:
    """Writes lines of Python, indented by two spaces, that are nearly lines of a kernel."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.counters = 0

    def value(self, names):
        a, b = self.random.choices(names, k=2)
        return f"({a} * {self.random.randint(2, 9)} + {b} + {self.random.randint(0, 9)}) % 1009"

    def lines(self, names, targets, exits, depth):
        for _ in range(self.random.randint(1, 3)):
            yield from self.statement(names, targets, exits, depth)
        if exits and self.random.random() < 0.4:
            word = self.random.choice(exits)
            yield f"return {self.value(names)}" if word == "return" else word

    def statement(self, names, targets, exits, depth):
        def body(names, exits):
            return ("  " + line for line in self.lines(names, targets, exits, depth - 1))

        kind = self.random.choice(["set", "if", "if", "loop"]) if depth else "set"
        if kind == "set":
            yield f"{self.random.choice(targets)} = {self.value(names)}"
        elif kind == "if":
            yield f"if {self.random.choice(names)} % 3 == {self.random.randint(0, 2)}:"
            yield from body(names, exits)
            if self.random.random() < 0.4:
                yield "else:"
                yield from body(names, exits)
        else:
            self.counters += 1
            i = f"i{self.counters}"
            rounds = self.random.choice(["range(2)", "loop(3)", "range(x % 4)", "[x, 5]", None])
            if rounds:
                yield f"for {i} in {rounds}:"
            else:
                yield from [f"var {i} = 0", f"while {i} < x % 4:", f"  {i} += 1"]
            yield from body([*names, i], sorted({*exits, "break", "continue"}))


def with_braces(lines):
    depths = [len(line) - len(line.lstrip()) for line in lines] + [0]
    return "\n".join(
        line.replace(":", " {") + " }" * ((depths[n] - depths[n + 1]) // 2)
        for n, line in enumerate(lines)
    )


def in_python(lines, result, **values):
    body = re.sub("var ", "", "\n  ".join([*lines, f"return {result}"]))
    scope = {"loop": range}
    exec(f"def run({', '.join(values)}):\n  {body}", scope)
    return [scope["run"](*map(int, cell)) for cell in zip(*values.values(), strict=True)]


def test_functions_and_kernels_agree_with_python(run_on_cpu):
    author, count = Author(seed=1), 6
    start = np.random.default_rng(1).integers(0, 1009, CELLS)
    text = f"field u : i64[1]; field returned, stored : i64[1]({count})\n"
    returned, stored = [], []
    for n in range(count):
        lines = ["var x = u", "var y = 1", *author.lines(list("xyu"), "xy", ["return"], 4)]
        returned.append(in_python(lines, "x + y", u=start))
        text += f"function f{n}() {{ {with_braces(lines)}\nreturn x + y }}\n"

        lines = ["var x = u", *author.lines(list("xsu"), "xs", [], 4), "s += x"]
        stored.append(in_python(lines, "s", u=start, s=0 * start))
        body = re.sub(r"\bs\b", f"stored({n})", with_braces(lines))
        text += f"kernel k{n} {{ {body}\nreturned({n}) = f{n}() }}\n"
    got = run_on_cpu(text, u=start, out="returned stored")
    assert_array_equal(got["returned"].T, returned)
    assert_array_equal(got["stored"].T, stored)
