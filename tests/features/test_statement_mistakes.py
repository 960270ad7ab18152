"""The messages with which statements are refused."""

import pytest

DECLARATIONS = """
field u, v : f32[2]; field f : f32[2](3); field n : i32[2]; field half : f16[2]; state t = 0
grid coarse = [4, 4]; field e : f32[coarse]; array a : f32[8]; array cube : f32[2, 2, 2]
array cells : i32[?, 2]; boundary f = reflect
"""

MISTAKES = [
    ("kernel k { fresh = 1 }", "a new name needs 'let' or 'var'"),
    ("kernel k { var total = 0; totl = 1 }", "did you mean 'total'?"),
    ("kernel k { let x : f64 = u }", "a 'let' has its value's type"),
    ("kernel k { if u > 0 { return } }", "to end a kernel early"),
    ("kernel k { v = 1 if u > 0 else 2 }", "write select(condition, a, b)"),
    ("kernel k { v = u[n, 0] }", "write at(u, index(0) + i, ...)"),
    ("kernel k { f(0)[1, 0] = u }", "the brackets come first"),
    ("kernel k { v = sum(x for x in f if x > 0) }", "a list takes one 'for' and no 'if'"),
    ("kernel k { f(t) = 1 }", "must be made of literal integers"),
    ("kernel k { continue }", "this 'continue' is in no loop"),
    ("kernel k { for x in u { v += x } }", "a vector or a matrix, not a scalar"),
    ("kernel k { else { u = 1 } }", "this 'else' follows no 'if'"),
    ("kernel k { if u = 1 { } }", "expected '{', found '='; to compare, write '=='"),
    ("kernel k { if u > 0 { }; elif u < 0 { } }", "write 'else if'"),
    ("kernel k { if f { } }", "a vector of 3"),
    ("kernel k { whle u > 0 { } }", "did you mean 'while'?"),
    ("kernel k { for i in range(1, 2, 3, 4) { } }", "at most a start, a stop and a step"),
    ("kernel k { for i in range(u) { } }", "the bounds of a loop must be integers"),
    ("kernel k { for i in range(0, 3, 0) { } }", "a loop's step cannot be 0"),
    ("kernel k { for i in range(3) { i = 1 } }", "'i' is a loop's counter, which never changes"),
    (
        "kernel k { for i in range(10 ** 30) { } }",
        "too many rounds to be unrolled; write loop(...)",
    ),
    ("kernel k { " + "if u > 0 { " * 257 + "}" * 258, "blocks are nested more than 256 deep"),
    ("kernel k { break }", "this 'break' is in no loop"),
    ("kernel k { return 1 }", "only a function returns"),
    ("kernel k { if u > 0 { let x = 1 }; u = x }", "unknown name 'x'"),
    ("kernel k { var x = 1; if u > 0 { var x = 2 } }", "'x' is already a 'var'"),
    ("kernel k { var x : float = 1 }", "unknown type 'float'"),
    ("kernel k { var x : i32 = 0; x += u }", "'x' is i32, but this value is a float"),
    ("kernel k { var x = 0; x = f }", "a vector of 3"),
    ("kernel k { var x = 0; x[1, 0] = 1 }", "a 'var' is assigned in its own cell"),
    ("kernel k { var x = 0; atomic x += 1 }", "'x' is a 'var', which no other cell sees"),
    (
        "kernel k { var x = 0; while x < u { x += 1 }; v = x[1, 0] }",
        "cannot be taken from another cell",
    ),
    ("kernel k { t = 1 }", "'t' is a state, which only init, step and finish can assign"),
    ("kernel k { for i in range(2) { reduce s = sum(u) } }", "this kernel already reduces 's'"),
    (
        "kernel k { for i in range(n) { reduce s = sum(u) } }",
        "'reduce' cannot stand in a run-time loop",
    ),
    ("function g(x) = g(x); kernel k { u = g(1) }", "'g' calls itself"),
    ("function g(x) = x + y\nkernel k { let y = 1; u = g(1) }", "\nin the call of 'g' on line 6"),
    (
        "function g(x) { if x > 0 { return 1 } }; kernel k { u = g(u) }",
        "'g' can reach its end with no 'return'",
    ),
    (
        "function g(x) { if x > 0 { return 1 }; return f }; kernel k { u = g(u) }",
        "'g' returns a vector of 3 here, but a scalar before",
    ),
    (
        "function g(x) { x = 1; return x }; kernel k { u = g(u) }",
        "'x' is an argument, which never changes",
    ),
    (
        "function g() { v = 1; return 1 }; kernel k { u = g() }",
        "a function only gives a value, so it cannot store",
    ),
    (
        "function g() { while false { }; return 1 }; const c = g(); kernel k { u = c }",
        "this loop would run on the device, so no declaration can use it",
    ),
    (
        "kernel k { u = e }",
        "'e' does not lie on the grid of 'u', over which this kernel runs; use at(e, ...)",
    ),
    ("kernel k { u = a }", "give it an index, as in a[i]"),
    ("kernel k on coarse { u = 1 }", "'u' does not lie on the grid that this kernel is 'on'"),
    ("kernel k on cube { cube = 1 }", "at most the 2 axes of the fields, but this array has 3"),
    ("kernel k { a[n, n] = 1 }", "'a' has 1 axis, so it takes 1 index, not 2"),
    ("kernel k { a[u] = 1 }", "an index must be an integer"),
    (
        "kernel k { a[n] += 1 }",
        "could read 'a' while another stores it here; write 'atomic' before a sum",
    ),
    ("kernel k { a[index(0)] += 1 }", "or keep each cell to a line of its own"),
    (
        "kernel k { at(u, index(0), index(1)) = at(u, index(1), index(0)) }",
        "keep each cell to a line of its own",
    ),
    (
        "kernel k { f(0) = 1; at(f, 0, 0)(1) = at(f, 0, 0)(0) }",
        "stores 'f(0)' and reads it from another cell",
    ),
    ("kernel k { atomic a[n] *= 2 }", "an atomic update is 'atomic a[i] += x'"),
    ("kernel k { atomic half += 1 }", "an atomic update needs a type of 32 or 64 bits"),
    ("kernel k { atomic u[1, 0] += 1 }", "this store takes no offsets"),
    (
        "kernel k { atomic a[n] += a[0] }",
        "any cell of kernel 'k' may change 'a' here, so the kernel cannot also read it",
    ),
    ("kernel k { a = 0; atomic a[0] += 1 }", "cannot also store to its own cell of it"),
    ("kernel k { u = at(u, 0, 0) }", "kernel 'k' stores 'u' and reads it from another cell"),
    (
        "kernel k over [::2, ::2] { u = u[2, 0] }",
        "kernel 'k' stores 'u' and reads it from another cell",
    ),
    ("kernel k over [:3] { u = u[2, 0] }", "kernel 'k' stores 'u' and reads it from another cell"),
    ("kernel k { u[1, 0] = u }", "stores 'u' at one offset and uses it at another"),
    ("kernel k { u[1, 0] = 1; u = 2 }", "stores 'u' at one offset and uses it at another"),
    ("kernel k { f[1, 0](1) += 1 }", "the boundary rule of 'f(1)' folds this read onto a place"),
    (
        "kernel k over a { u = 1 }",
        "an index list has a row of integers for each cell, as in 'array a : i32[?, 2]'",
    ),
    ("kernel k over cells { u = u[1, 0] }", "kernel 'k' stores 'u' and reads it from another cell"),
    ("kernel k over cells { u[1, 0] = u }", "kernel 'k' stores 'u' and reads it from another cell"),
    ("kernel k over cells { u[1, 0] = 1; u = 2 }", "at one offset and uses it at another"),
    ("kernel k over cells { f[1, 0] = 2 * f[1, 0] }", "only 'periodic' and 'constant' will do"),
    ("kernel k over cells { u += u }", "if no cell is listed twice, write 'u = u + x'"),
    ("kernel k { u = entry() }", "'entry' needs a kernel over an index list"),
    ("kernel k { barrier }", "'barrier' needs a kernel with a group"),
    (
        "kernel k group [32] { u = 1 }",
        "the kernel's grid has 2 axes, so its group takes 2 lengths, not 1",
    ),
    ("kernel k group [64, 32] { u = 1 }", "a group has at most 1024 items"),
    ("kernel k over [1:] group [1, 32] { u = 1 }", "so it takes no 'over'"),
    ("kernel k group [1, 32] { u = v[1, 0] }", "but a kernel with a group covers every cell"),
    (
        "kernel k group [3, 8] { u = subgroup_sum(v) }",
        "a group whose items are a multiple of 32, not 24",
    ),
    ("kernel k group [1, 32] { if t > 0 { shared s : f32[4] } }", "declare it outside this block"),
    (
        "kernel k group [1, 32] { shared s : f32[1024, 1024] }",
        "the shared arrays take more than 1 MiB",
    ),
    (
        "kernel k group [1, 32] { shared s : f32[1, 1, 1, 1, 1] }",
        "a shared array has at most 4 axes",
    ),
    (
        "kernel k group [1, 32] { for i in range(5000) { barrier } }",
        "more than 4096 barriers and shuffles",
    ),
    (
        "kernel k group [1, 32] { if u > 0 { barrier } }",
        "all items of a group must reach this barrier",
    ),
    (
        "kernel k group [1, 32] { for i in loop(9) { barrier; if local_index(1) == i { break } } }",
        "all items of a group must reach this barrier",
    ),
    (
        "kernel k group [1, 32] { var s = 1; while s < 9 { u = subgroup_max(v); s += n } }",
        "all items of a group must reach this subgroup operation",
    ),
]


@pytest.mark.parametrize(("text", "message"), MISTAKES, ids=range(len(MISTAKES)))
def test_mistakes(mistake, text, message):
    assert message in mistake(DECLARATIONS + text)


def test_a_barrier_may_stand_under_what_is_alike_for_its_group(kernport):
    text = """kernel k group [2, 32] {
      var s = group_index(1)
      while s > 0 { if u > 0 { v += 1 }; if a[s] > t { barrier }; s //= 2 }
    }"""
    assert "barrier" in kernport("emit", DECLARATIONS + text, "--backend=opencl").stdout
