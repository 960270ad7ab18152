"""Kernels from pystencils and lbmpy, against the kernels that those compile themselves."""

from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import kernport as kp
from kernport import builder as kb

ps = pytest.importorskip("pystencils", minversion="2.0", reason="pystencils 2 is not installed")
sp = pytest.importorskip("sympy")
integers = pytest.importorskip("pystencils.sympyextensions.integer_functions")

Assignment = ps.Assignment
src, dst = ps.fields("src, dst: double[2D]")


def random(shape, dtype=np.float64, order="C", seed=0):
    return np.random.default_rng(seed).uniform(0.5, 2, shape).astype(dtype, order=order)


def theirs(assignments, **options):
    # Debian keeps the headers of its own NumPy among Python's, which would come first.
    compiler = ps.jit.cpu.GccInfo(extra_cxxflags=[f"-I{np.get_include()}"])
    return ps.create_kernel(assignments, jit=ps.jit.CpuJit(compiler), **options).compile()


def assert_agree(ours, reference, tolerance=1e-13, **arguments):
    """Each works on copies, and every cell of every array is compared."""
    results = []
    for kernel in (ours, reference):
        results.append({k: np.copy(v) if np.ndim(v) else v for k, v in arguments.items()})
        kernel(**results[-1])
    assert any(not np.array_equal(results[1][name], arguments[name]) for name in arguments)
    for name in arguments:
        assert_allclose(*(each[name] for each in results), tolerance, tolerance, err_msg=name)


@cache
def lopsided():
    omega, mean, count = sp.Symbol("omega"), sp.Symbol("mean"), ps.TypedSymbol("step", "int32")
    bump = sp.Piecewise((sp.sqrt(mean), mean > 1), (sp.exp(-mean), True))
    place = ps.tcast(ps.x_ - 3 * ps.y_ + src.shape[1], "double")
    update = ps.AssignmentCollection(
        [Assignment(dst[0, 0], omega * bump + ps.tcast(count, "double") + place)],
        subexpressions=[Assignment(mean, (src[2, 0] + src[0, -1] + src[-1, 1]) / 3)],
    )
    return update, theirs(update)


@pytest.mark.parametrize("order", "CF")
def test_a_stencil_updates_the_same_cells(order):
    update, reference = lopsided()
    arrays = {name: random((9, 11), order=order, seed=n) for n, name in enumerate(["src", "dst"])}
    kernel = kp.from_pystencils(update)
    assert_agree(kernel, reference, **arrays, omega=1.8, step=3, unused=1)
    with pytest.raises(TypeError, match="needs 'omega'"):
        kernel(**arrays, step=3)


def test_index_dimensions_integers_tables_and_reductions():
    tensor, vector = ps.fields("tensor(2, 3), vector(3): float32[3D]", layout="fzyx")
    flags, out = ps.fields("flags, out: int64[3D]", layout="fzyx")
    table = ps.fields("table: float32[1D]", field_type=ps.FieldType.CUSTOM)
    total, peak = (ps.TypedSymbol(name, "float32") for name in ("total", "peak"))
    flag, third = flags.center, ps.TypedSymbol("third", "int64")
    looked_up = table.absolute_access((integers.bitwise_and(flag, 3),), ())
    update = [
        Assignment(third, integers.int_div(flag, 3)),
        Assignment(
            out.center, third + 100 * integers.int_rem(flag, 4) + integers.div_ceil(flag, 5)
        ),
        Assignment(tensor(1, 2), tensor[0, 1, 0](0, 1) * vector[0, 0, -1](2) + looked_up),
        ps.AddAugmentedAssignment(
            vector(0), ps.sympyextensions.bit_conditional(1, flag, vector(1))
        ),
        ps.AddReductionAssignment(total, vector(1)),
        ps.MaxReductionAssignment(peak, tensor(0, 0)),
    ]
    options = {"ghost_layers": [0, (0, 1), (2, 0)], "default_dtype": "float32"}
    ours, reference, shape = (
        kp.from_pystencils(update, **options),
        theirs(update, **options),
        (4, 5, 6),
    )
    for order in "CF":
        assert_agree(
            ours,
            reference,
            1e-6,
            tensor=random((*shape, 2, 3), "f4", order),
            vector=random((*shape, 3), "f4", order, seed=1),
            flags=(random(shape, order=order) * 40 - 50).astype(np.int64),
            out=np.zeros(shape, np.int64, order),
            table=random(4, "f4"),
            total=np.array([5], "f4"),
            peak=np.array([0], "f4"),
        )


def test_slices_and_guarded_reads():
    read = ps.sympyextensions.ConditionalFieldAccess(src[-1, 0], ps.x_ < 1, 7)
    kernel = kp.from_pystencils(Assignment(dst.center, read), iteration_slice=np.s_[::2, -1])
    cells, out = random((5, 3)), np.zeros((5, 3))
    kernel(src=cells, dst=out)
    assert_array_equal(out, np.pad([[7], [0], [cells[1, 2]], [0], [cells[3, 2]]], ((0, 0), (2, 0))))


@pytest.mark.parametrize("order", "CF")
def test_sides_with_a_rule_need_no_ghost_layers(order):
    update = Assignment(dst.center, src[1, 0] + src[0, -1])
    kernel = kp.from_pystencils(update, boundary={src: [kb.periodic, None]})
    cells, out = random((4, 5), order=order), np.zeros((4, 5), order=order)
    kernel(src=cells, dst=out)
    assert_array_equal(out[:, 1:-1], np.roll(cells, -1, 0)[:, 1:-1] + cells[:, :-2])
    assert not out[:, [0, -1]].any()


def test_our_own_arrays_reserved_names_and_an_unknown_number_of_components():
    field = ps.Field.create_generic("field", 2, index_dimensions=1)
    least = ps.TypedSymbol("min", "double")
    kernel = kp.from_pystencils(
        [Assignment(dst.center, field(2)), ps.MinReductionAssignment(least, field(0))]
    )
    cells, out, found = random((5, 6, 4)), kp.zeros((5, 6)), kp.full(1, 9.0)
    totals = kernel(field=kp.array(cells).transpose(1, 0, 2), dst=out.T, min=found)
    assert totals == {"min": cells[..., 0].min()} == {"min": found.numpy()[0]}
    assert_array_equal(out.numpy(), cells[..., 2])
    assert kernel(field=cells, dst=np.empty((5, 6))) == totals


def test_what_cannot_be_translated_is_named():
    listed = ps.fields("listed: double[1D]", field_type=ps.FieldType.BUFFER)
    with pytest.raises(kp.UnsupportedError, match=r"listed.*BUFFER"):
        kp.from_pystencils(Assignment(listed.center, src.center))
    with pytest.raises(kp.UnsupportedError, match="zeta"):
        kp.from_pystencils(Assignment(dst.center, sp.zeta(src.center)))
    with pytest.raises(kp.BadInputError, match="give ghost_layers"):
        kp.from_pystencils(Assignment(dst.center, src[ps.TypedSymbol("n", "int64"), 0]))
    with pytest.raises(kp.BadInputError, match="not ghost layers for 2 axes"):
        kp.from_pystencils(Assignment(dst.center, 1), ghost_layers=[1])


@cache
def flow(method="SRT", pattern="pull", timestep="BOTH", **options):
    lbmpy = pytest.importorskip("lbmpy", reason="lbmpy is not installed")
    config = lbmpy.LBMConfig(
        stencil=lbmpy.LBStencil(lbmpy.Stencil.D2Q9),
        method=lbmpy.Method[method],
        streaming_pattern=pattern,
        timestep=pytest.importorskip("lbmpy.advanced_streaming").Timestep[timestep],
        **options,
    )
    update = lbmpy.create_lb_update_rule(lbm_config=config)
    return update, theirs(update)


def assert_flows_agree(update, reference, order):
    arrays = {
        field.name: random((7, 10, 9), order=order, seed=len(field.name)) / 12
        for field in update.free_fields | update.bound_fields
    }
    assert_agree(kp.from_pystencils(update), reference, **arrays, omega=1.8)


def test_lbmpy_on_each_backend(device):
    if not device.has_f64:
        pytest.skip("the device has no f64")
    assert_flows_agree(*flow(), "F")


def test_lbmpy_cumulants_with_a_force_streamed_in_place():
    options = {"compressible": True, "force": (1e-3, -2e-3)}
    assert_flows_agree(*flow("CUMULANT", "esotwist", "ODD", **options), "C")


def test_a_reduction_needs_its_array_before_anything_runs():
    cells, total = ps.fields("cells: double[1D]"), ps.TypedSymbol("total", "double")
    kernel = kp.from_pystencils(ps.AddReductionAssignment(total, cells[0]))
    with pytest.raises(TypeError, match="array of one element"):
        kernel(cells=np.ones(3), total=0.0)
