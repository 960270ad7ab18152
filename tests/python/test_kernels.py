"""Kernels, called as functions of arrays."""

import threading

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import kernport as kp

TEXT = """
field u, v, spare : f32[2]
param weight = 0.5
param count : u64 = 1
boundary u = periodic
kernel mix { v = u + weight * u[0,1] }
kernel measure { reduce top = max(u); reduce counted = max(count) }
kernel shake { v = uniform(3) }
"""
U = np.random.default_rng(1).random((6, 40), "f4")


def mixed(u, weight=0.5):
    return u + np.float32(weight) * np.roll(u, -1, axis=1)


@pytest.fixture(scope="module")
def mix():
    return kp.Kernel(TEXT, "mix")


def test_numpys_arrays_get_numpys_bits(mix, device):
    v = np.zeros_like(U)
    assert mix(U, v, weight=0.3) is None
    assert_array_equal(v, mixed(U, 0.3))
    mix(v=v, u=U)
    assert_array_equal(v, mixed(U))


def test_only_the_cells_of_a_view_change(mix, device):
    whole = np.full((40, 13), -1, "f4")
    mix(U[::-1], whole[:, 1::2].T)
    assert_array_equal(whole[:, 1::2].T, mixed(U[::-1]))
    assert (whole[:, ::2] == -1).all()


def test_our_arrays_mix_with_numpys(mix, device):
    v, out = kp.empty(U.shape, "f4"), np.zeros(U.shape, ">f4")
    mix(U, v)
    mix(v, out)
    assert_array_equal(out, mixed(mixed(U)))


def test_reductions_are_returned(device):
    results = kp.Kernel(TEXT, "measure")(U, count=2**64 - 1)
    assert results == {"top": U.max(), "counted": 2**64 - 1}


def test_random_numbers_follow_the_iteration():
    shake, drawn = kp.Kernel(TEXT, "shake"), np.zeros((3, *U.shape), "f4")
    for at, iteration in enumerate([0, 1, 0]):
        shake.iteration = iteration
        shake(drawn[at])
    assert_array_equal(drawn[0], drawn[2])
    assert (drawn[0] != drawn[1]).all()


def test_a_read_only_array_is_read_but_never_written(mix, device):
    frozen, v = U.copy(), np.zeros_like(U)
    frozen.flags.writeable = False
    mix(frozen, v)
    assert_array_equal(v, mixed(U))
    for target in (frozen, kp.array(U)[0].broadcast_to(U.shape)):
        with pytest.raises(kp.BadInputError, match="writes 'v', but its array is read-only"):
            mix(kp.array(U), target)
    assert_array_equal(frozen, U)


def test_one_array_under_two_names_is_refused_on_every_device(mix, device):
    u = U.copy()
    with pytest.raises(kp.BadInputError, match="overlap"):
        mix(u, u)


@pytest.mark.parametrize(
    ("arrays", "named", "error", "words"),
    [
        ([U], {}, TypeError, "needs 'v'"),
        ([U, U.copy(), 0.5], {}, TypeError, "takes 2 arrays, but got 3"),
        ([U, U.copy()], {"wieght": 1}, TypeError, "no field or parameter 'wieght'"),
        ([U, U.copy()], {"u": U}, TypeError, "'u' twice"),
        ([U, U.tolist()], {}, TypeError, "'v' must be an array"),
        ([U, None], {}, TypeError, "'v' must be an array"),
        ([U, U.copy()], {"weight": "1"}, TypeError, "real number"),
        ([U, U.copy()], {"count": -1}, ValueError, "cannot hold -1"),
        ([U, U.astype("f8")], {}, ValueError, "'v' is f32, but the data is f64"),
        ([U, U[1:].copy()], {}, ValueError, "has the shape 5x40"),
    ],
)
def test_mistakes_in_a_call_are_named(mix, arrays, named, error, words):
    with pytest.raises(error, match=words):
        mix(*arrays, **named)


def test_mistakes_in_the_text_have_cores_message(tmp_path):
    (tmp_path / "k.kern").write_text("field u : f32[1]\nkernel k { u = w }")
    with pytest.raises(kp.BadInputError, match=r"k\.kern:2:16: error: unknown name 'w'"):
        kp.Kernel(tmp_path / "k.kern")
    with pytest.raises(kp.BadInputError, match="mix, measure, shake"):
        kp.Kernel(TEXT)
    with pytest.warns(kp.KernelWarning, match="rule"):
        kp.Program("field u, v : f32[1]; kernel k { v = u[1] }")
    with pytest.raises(TypeError, match="needs 'weight'"):
        kp.Kernel(TEXT, "mix", required=["weight"])(U, U.copy())


def test_empty_arrays_are_left_alone(mix, device):
    assert mix(U[:0], np.zeros((0, 40), "f4")) is None


def test_a_notebook_shows_the_text_and_the_source_as_text():
    kernel = kp.Kernel("field u : f32[1]  # </pre><script>\nkernel twice { u *= 2 }")
    page = kernel._repr_html_()
    assert "&lt;/pre&gt;&lt;script&gt;" in page
    assert "Generated for cpu" in page
    assert "twice_sweep" in page
    assert "#pragma OPENCL" in kernel.source("opencl")


def test_threads_share_a_kernel():
    measure, tops = kp.Kernel(TEXT, "measure"), {}

    def work(scale):
        tops[scale] = {measure(U * scale)["top"] for _ in range(50)}

    threads = [threading.Thread(target=work, args=[scale]) for scale in (1, 2, 4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert tops == {scale: {scale * U.max()} for scale in (1, 2, 4)}


def test_what_is_not_text_is_told_apart():
    with pytest.raises(kp.BadInputError, match=r"pass Path\('heat.kern'\)"):
        kp.Kernel("heat.kern")
    with pytest.raises(TypeError, match="a program is text"):
        kp.Kernel(TEXT.encode())


def test_a_devices_name_gives_its_source(mix):
    assert mix.source("cpu:0") == mix.source()
