"""Programs that grow in one way each."""

from collections.abc import Callable
from dataclasses import dataclass

HEAD = "field u, v : f32[2]\nboundary * = periodic\n"
STEP = "step { k; swap u, v }\n"


@dataclass(frozen=True)
class Growing:
    """`text` makes the program of any size. The limits allow ten times `size`."""

    size: int
    text: Callable[[int], str]


def each(count: int, form: str, between: str = "\n") -> str:
    """`form` for every i. Then j is i + 1, and y and x are offsets that no other i has."""
    return between.join(
        form.format(i=i, j=i + 1, y=(i // 101 + 1) // 2 * (-1) ** (i // 101), x=i % 101 - 50)
        for i in range(count)
    )


def stencil(body: str, declarations: str = "") -> str:
    return f"{HEAD}{declarations}\nkernel k {{\n{body}\n}}\n{STEP}"


def total(count: int, term: str, declaration: str = "") -> str:
    return stencil("v = u[0,1] + " + each(count, term, " + "), each(count, declaration))


def chain(count: int, link: str) -> str:
    return stencil(f"let a0 = u[0,1]\n{each(count, link)}\nv = a{count}")


def updates(count: int, statement: str) -> str:
    return stencil(f"var s = u[0,1]\n{each(count, statement)}\nv = s")


def steps(count: int, statement: str, declaration: str = "") -> str:
    kernel = "const c = 0\nkernel k { v = u[0,1] + c }"
    return f"{HEAD}{kernel}\n{each(count, declaration)}\nstep {{\n{each(count, statement)}\n}}"


def nested_calls(count: int) -> str:
    functions = each(50, "function f{j}(x) = f{i}(x) * x")
    return stencil(
        f"var s = u[0,1]\nfor i in range({count}) {{ s = f50(s) }}\nv = s",
        f"function f0(x) = x + 1\n{functions}",
    )


GROWING = {
    "terms": Growing(10_000, lambda n: total(n, "u")),
    "terms with literals": Growing(3000, lambda n: total(n, "{i}.5 * u")),
    "literal terms": Growing(10_000, lambda n: stencil(f"v = u * ({each(n, '{i}.5', '+')})")),
    "distinct offsets": Growing(3000, lambda n: total(n, "u[{y},{x}]")),
    "math calls": Growing(2000, lambda n: total(n, "sin(u + {i})")),
    "integer divisions": Growing(1000, lambda n: total(n, "f32(index(0) // {j})")),
    "random draws": Growing(100, lambda n: total(n, "uniform({i})")),
    "lets": Growing(3000, lambda n: chain(n, "let a{j} = a{i} * u + 1")),
    "lets at offsets": Growing(2000, lambda n: chain(n, "let a{j} = a{i} + (u * {j})[0,1]")),
    "stores": Growing(3000, lambda n: stencil("v = u[0,1]\n" + each(n, "v += u * {i}"))),
    "conditions": Growing(1000, lambda n: updates(n, "if u > {i} {{ s = s * u }}")),
    "conditions among vars": Growing(
        1000, lambda n: updates(n, "var a{i} = s; if u > {i} {{ a{i} = u }}; s += a{i}")
    ),
    "else ifs": Growing(
        1000, lambda n: stencil(each(n, "if u < {i} {{ v = u[0,1] * {i} }}", " else "))
    ),
    "unrolled rounds": Growing(
        3000, lambda n: updates(1, f"for i in range({n}) {{{{ s = s * u + i }}}}")
    ),
    "run-time loops": Growing(300, lambda n: updates(n, "for i in loop({j}) {{ s += u }}")),
    "nested calls": Growing(100, nested_calls),
    "functions": Growing(2000, lambda n: total(n, "f{i}(u)", "function f{i}(x) = x * {i}")),
    "constants": Growing(2000, lambda n: total(n, "c{i} * u", "const c{i} = {i}")),
    "parameters": Growing(1000, lambda n: total(n, "p{i} * u", "param p{i} = {i}")),
    "states": Growing(500, lambda n: total(n, "s{i} * u", "state s{i} : f32 = {i}")),
    "fields": Growing(2000, lambda n: total(n, "f{i}[1,0]", "field f{i} : f32[2]")),
    "fields with rules": Growing(
        2000,
        lambda n: total(n, "f{i}[1,0]", "field f{i} : f32[2]; boundary f{i} = constant({i})"),
    ),
    "stored fields": Growing(
        2000, lambda n: stencil(each(n, "f{i} = u[0,1] * {i}"), each(n, "field f{i} : f32[2]"))
    ),
    "arrays": Growing(100, lambda n: total(n, "a{i}[index(0)]", "array a{i} : f32[8]")),
    "components": Growing(
        2000,
        lambda n: (
            f"field u, v : f32[2]({n})\nboundary * = periodic\nkernel k {{ v = u[0,1] }}\n{STEP}"
        ),
    ),
    "table entries": Growing(
        6000, lambda n: stencil("v = u[0,1] * t(index(0))", f"const t = [{each(n, '{i}', ',')}]")
    ),
    "reductions": Growing(
        200, lambda n: stencil("v = u\n" + each(n, "reduce r{i} = sum(u * {i})"))
    ),
    "atomics": Growing(
        500, lambda n: stencil(each(n, "atomic bins[{i}] += u"), f"array bins : f32[{n}]")
    ),
    "kernels": Growing(
        100, lambda n: steps(n, "k{i}; swap u, v", "kernel k{i} {{ v = u[0,1] * {i} }}")
    ),
    "kernels with own fields": Growing(
        400, lambda n: steps(n, "k{i}", "field f{i} : f32[2]; kernel k{i} {{ f{i} = u[0,1] }}")
    ),
    "block steps": Growing(3000, lambda n: steps(n, "k; swap u, v")),
    "calls with constants": Growing(100, lambda n: steps(n, "k(c = {i}); swap u, v")),
    "scalar statements": Growing(200, lambda n: steps(n, "k; s{i} += 1", "state s{i} = 0.0")),
    "warnings": Growing(2000, lambda n: total(n, "f32(index(0) ^ 2)")),
    "long names": Growing(400_000, lambda n: total(1, "a" * n, f"field {'a' * n} : f32[2]")),
    "long literals": Growing(200, lambda n: total(200, "0." + "3" * n + "{i} * u")),
    "comments": Growing(100_000, lambda n: stencil("v = u[0,1]\n" + "# a remark\n" * n)),
}
