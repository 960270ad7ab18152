"""Arrays of other libraries: real ones where they are installed, and stand-ins for the rest."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import kernport as kp

AXPY = "field x, y : f32[2]; param a = 2; kernel axpy { y += a * x }"
X = np.arange(24, dtype="f4").reshape(4, 6)
# Long enough that work in the wrong order would meet it unfinished.
SPIN_CYCLES = 50_000_000
SPIN = """extern "C" __global__ void spin(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {} }"""


@pytest.fixture(scope="module")
def axpy():
    return kp.Kernel(AXPY)


class OnlyDLPack:
    def __init__(self, array):
        self.array = array

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)


class EarlyDLPack(OnlyDLPack):
    def __dlpack__(self, stream=None):
        return self.array.__dlpack__(stream=stream)


def test_dlpack_brings_strided_views_of_the_hosts_memory(axpy, device):
    y = np.zeros((6, 8), "f4")
    axpy(EarlyDLPack(X[::-1]), OnlyDLPack(y[:, ::2].T))
    assert_array_equal(y[:, ::2].T, 2 * X[::-1])
    assert not y[:, 1::2].any()


def test_dlpack_brings_cells_of_another_type():
    ours = kp.zeros(X.shape, "f8")
    ours[...] = OnlyDLPack(X)
    assert_array_equal(ours.numpy(), X)


def test_what_dlpack_does_not_call_writable_is_not_written(axpy):
    frozen = np.broadcast_to(X, X.shape)
    for y in (OnlyDLPack(frozen), EarlyDLPack(X.copy()), memoryview(frozen)):
        with pytest.raises(kp.BadInputError, match="read-only"):
            axpy(X, y)


def test_a_capsule_that_nobody_takes_frees_its_array():
    theirs = np.ones(3)
    before = sys.getrefcount(theirs)
    kp.asarray(theirs).__dlpack__(max_version=(1, 0))
    assert sys.getrefcount(theirs) == before


def test_bfloat16_comes_through_ml_dtypes():
    bfloat16 = pytest.importorskip("ml_dtypes").bfloat16
    u = np.array([1.5, -3], bfloat16)
    kp.Kernel("field u : bf16[1]; kernel twice { u *= 2 }")(u)
    assert_array_equal(kp.array(u).numpy(), np.array([3, -6], bfloat16), strict=True)


def test_pytorch_on_the_host(axpy):
    torch = pytest.importorskip("torch")
    x, y = torch.tensor(X, requires_grad=True), torch.zeros(6, 4)
    axpy(x, y.T)
    assert_array_equal(y.T, 2 * X)
    with pytest.raises(kp.BadInputError, match="read-only"):
        axpy(y.T, x)
    ours = kp.full(3, 1.5, "bfloat16")
    torch.from_dlpack(ours)[1] = 4
    assert torch.from_dlpack(ours).tolist() == [1.5, 4, 1.5]


def test_jax_is_read_with_no_copy_and_never_written(axpy, device):
    jax = pytest.importorskip("jax")
    if device.backend not in ("cpu", "cuda"):
        pytest.skip("JAX cannot share this backend's memory")
    x = jax.device_put(X, jax.devices(device.backend)[0]) + 1
    assert kp.asarray(x, copy=False)._address == x.unsafe_buffer_pointer()
    y = kp.zeros(X.shape, "f4")
    axpy(x, y)
    assert_array_equal(jax.numpy.from_dlpack(y), 2 * (X + 1))
    with pytest.raises(kp.BadInputError, match="read-only"):
        axpy(y, x)


@pytest.fixture(params=["cupy", "torch"])
def library(request, cuda):
    """Inside a stream of its own, which the default stream does not wait for."""
    module = pytest.importorskip(request.param)
    if request.param == "cupy":
        stream = scope = module.cuda.Stream(non_blocking=True)
        kernel = module.RawKernel(SPIN, "spin")
        parts = {
            "array": module.asarray,
            "address": lambda array: array.data.ptr,
            "host": lambda array: array.get(),
            "spin": lambda: kernel((1,), (1,), (np.int64(SPIN_CYCLES),)),
            "is_idle": lambda: stream.done,
        }
    else:
        stream = module.cuda.Stream()
        scope = module.cuda.stream(stream)
        parts = {
            "array": lambda cells: module.tensor(cells, device="cuda"),
            "address": lambda array: array.data_ptr(),
            "host": lambda array: array.cpu().numpy(),
            "spin": lambda: module.cuda._sleep(SPIN_CYCLES),
            "is_idle": stream.query,
        }
    with scope:
        yield SimpleNamespace(stream=stream, take=module.from_dlpack, **parts)


def warmed(library, *kernels):
    """Loading code waits for the device, which would hide a wrong order."""
    x, y = library.array(X), library.array(X)
    x += 1
    x *= 1
    library.spin()
    for kernel in kernels:
        kernel(x, y)
    library.host(y)
    return library.array(X), library.array(0 * X)


def test_a_launch_takes_its_place_in_the_callers_stream_and_does_not_wait(axpy, library):
    x, y = warmed(library, axpy)
    library.spin()
    x += 1
    axpy(x, y)
    y *= 3
    assert not library.is_idle()
    assert_array_equal(library.host(y), 6 * (X + 1))


@pytest.mark.parametrize("convert", [lambda array: array, kp.asarray, OnlyDLPack])
def test_another_queue_is_ordered_before_and_after(axpy, library, convert):
    spin = kp.RawKernel(SPIN, "spin")
    x, y = warmed(library, axpy)
    library.spin()
    x += 1
    with kp.Queue():
        spin(1, 1, np.int64(2 * SPIN_CYCLES))
        axpy(convert(x), convert(y))
        y *= 3
        assert_array_equal(library.host(y), 6 * (X + 1))


def test_views_at_any_alignment_share_their_memory(axpy, library):
    whole = library.array(np.ones((8, 264), "f4"))
    wanted = np.ones((8, 264), "f4")
    for key in (np.s_[:4, 1:129], np.s_[:4, 2:258:2], np.s_[:4, 4:132]):
        assert kp.asarray(whole[key])._address == library.address(whole[key])
        axpy(whole[4:, :128], whole[key])
        wanted[key] += 2
    assert_array_equal(library.host(whole), wanted)
    with pytest.raises(kp.BadInputError, match="overlap"):
        axpy(whole[1:], whole[:-1])


def test_our_array_is_exported_with_no_copy_and_in_order(axpy, library):
    spin = kp.RawKernel(SPIN, "spin")
    warmed(library, axpy)
    with kp.Queue():
        x, y = kp.array(X), kp.zeros(X.shape, "f4")
        spin(1, 1, np.int64(SPIN_CYCLES))
        axpy(x, y)
        theirs = library.take(y)
        theirs *= 3
        assert not library.is_idle()
        axpy(x, y)
    assert library.address(theirs) == y._address
    del y
    assert_array_equal(library.host(theirs), 8 * X)


def test_a_graph_and_a_simulation_follow_the_callers_stream(axpy, library):
    x, y = warmed(library, axpy)
    queue = kp.Queue()
    graph = queue.record(lambda: axpy(x, y))
    simulation = kp.Simulation(AXPY, arrays={"x": x, "y": y})
    simulation.run(1)
    for work in (lambda: queue.replay(graph), lambda: simulation.run(1)):
        library.spin()
        x += 1
        work()
    assert_array_equal(library.host(y), 2 * (3 * X + 3))


def test_a_stream_becomes_a_queue(library):
    with kp.wrap_stream(library.stream) as queue:
        library.spin()
        assert not queue.event().has_happened


def test_the_cuda_array_interface_goes_both_ways(axpy, cuda):
    cupy = pytest.importorskip("cupy")

    def only_interface(array):
        return SimpleNamespace(__cuda_array_interface__=array.__cuda_array_interface__, owner=array)

    with cupy.cuda.Stream(non_blocking=True):
        x, y = cupy.asarray(X), kp.zeros(X.shape, "f4")
        cupy.RawKernel(SPIN, "spin")((1,), (1,), (np.int64(SPIN_CYCLES),))
        x += 1
        axpy(only_interface(x[::-1]), y)
        theirs = cupy.asarray(only_interface(y[:, 1::2]))
        assert theirs.data.ptr == y._address + 4
        assert_array_equal(theirs.get(), 2 * (X[::-1, 1::2] + 1))

        with cupy.cuda.Stream(non_blocking=True) as other:
            cupy.RawKernel(SPIN, "spin")((1,), (1,), (np.int64(SPIN_CYCLES),))
            late = only_interface(cupy.ones_like(x))
        axpy(late, y)
        del other
        assert_array_equal(y.numpy(), 2 * (X[::-1] + 2))

        frozen = only_interface(x)
        frozen.__cuda_array_interface__["data"] = (x.data.ptr, True)
        with pytest.raises(kp.BadInputError, match="read-only"):
            axpy(y, frozen)
