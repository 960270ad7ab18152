"""Devices, queues, events, graphs and raw kernels."""

import subprocess
import sys
import threading
import time

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import kernport as kp

COUNT = "field u : i32[1]; param digit : i32 = 1; kernel count { u = 2 * u + digit }"
SLOW = """field u, v : f32[1]
kernel k { var s = u; for i in loop(0, 300) { s = sin(s) }; v = u + 0 * s }"""
IN_CUDA = """extern "C" __global__ void add(int* cells, const int* more, int times) {
  cells[blockIdx.x] += times * more[blockIdx.x]; }"""
IN_OPENCL = """kernel void add(global int* cells, global const int* more, int times) {
  cells[get_group_id(0)] += times * more[get_group_id(0)]; }"""
IN_C = """void add(void* const* arguments, const unsigned* id, const unsigned* count) {
  (*(int**)arguments[0])[*id] += *(int*)arguments[2] * (*(int**)arguments[1])[*id]; }"""
SOURCES = {
    "cpu": IN_C,
    "cuda": IN_CUDA,
    "hip": IN_CUDA,
    "opencl": IN_OPENCL,
    "level_zero": IN_OPENCL,
}


def test_devices_are_listed_and_opened(device):
    listed = {backend.name: backend for backend in kp.backends()}[device.backend]
    assert device.name in listed.devices
    assert not listed.problem
    assert kp.device() == kp.device(device.backend.upper()) == device
    assert kp.device(f"{device.backend}:{listed.devices.index(device.name)}").name == device.name
    assert device.supports("graph/1")
    assert not device.supports("nothing/1")


def test_with_names_the_queue_and_the_device(device, monkeypatch):
    monkeypatch.setenv("KERNPORT_BACKEND", "cpu")
    outer, inner = kp.Queue(device), kp.Queue(device)
    with outer:
        with inner:
            assert kp.zeros(1).queue is inner
        assert kp.zeros(1).queue is outer
    assert kp.zeros(1).device.backend == "cpu"


def test_work_on_an_array_keeps_its_order_across_queues(device):
    count, u = kp.Kernel(COUNT), kp.zeros(1 << 20, "i4")
    queues = [kp.Queue(), kp.Queue()]
    for step in range(8):
        with queues[step % 2]:
            count(u, digit=step % 2)
    assert (u.numpy() == 0b01010101).all()


def test_events_tell_and_time(device):
    queue = device.queue
    before = queue.event(timed=True)
    kp.zeros(1 << 20)
    after = queue.event(timed=True)
    other = kp.Queue()
    other.wait(after)
    other.finish()
    assert before.has_happened
    assert after.has_happened
    assert after.seconds_since(before) > 0


def test_a_graph_replays_and_keeps_its_arrays(device):
    count, u, queue = kp.Kernel(COUNT), kp.zeros(5, "i4"), kp.Queue()

    def commands():
        scratch = kp.full(5, 1, "i4")
        count(scratch)
        count(u)
        u[0] = scratch[0]

    graph = queue.record(commands)
    assert len(graph) == 4
    assert "count" in graph.dot()
    assert (u.numpy() == 0).all()
    for _ in range(3):
        queue.replay(graph)
    assert u.numpy().tolist() == [3, 7, 7, 7, 7]


def test_a_state_has_its_first_value_in_a_graph():
    add, u = (
        kp.Kernel("field u : i32[1]; state s : i32 = 4; kernel k { u += s }"),
        kp.zeros(1, "i4"),
    )
    queue = kp.Queue()
    queue.replay(queue.record(lambda: add(u)))
    assert int(u[0]) == 4


def test_a_recording_ends_however_its_commands_do():
    queue, total = kp.Queue(), kp.Kernel("field u : f64[1]; kernel k { reduce all = sum(u) }")
    u = kp.ones(3)
    with pytest.raises(kp.BadInputError, match="cannot record"):
        queue.record(lambda: total(u))
    with queue:
        assert total(u) == {"all": 3}
    assert kp.zeros(1).queue is not queue


def test_a_raw_kernel_takes_arrays_and_typed_values(device):
    add = kp.RawKernel(SOURCES[device.backend], "add", const=[1])
    cells, more = np.arange(5, dtype="i4"), np.full(5, 10, "i4")
    more.flags.writeable = False
    add(4, 1, cells, more, np.int32(3))
    assert_array_equal(cells, [30, 31, 32, 33, 4])
    ours = kp.array(cells)
    add((5,), (1, 1), ours, kp.array(more), np.int32(-1).tobytes())
    add((5, 0), 1, ours, ours, np.int32(1))
    assert_array_equal(ours.numpy(), cells - 10)

    with pytest.raises(kp.BadInputError, match="'argument 0', but its array is read-only"):
        add(4, 1, more, cells, np.int32(3))
    with pytest.raises(TypeError, match="argument 2 has no size"):
        add(4, 1, cells, more, 3)
    with pytest.raises(TypeError, match="groups are counted"):
        add(-1, 1, ours, ours, np.int32(3))


def test_a_compilers_log_is_in_the_exception():
    with pytest.raises(kp.CompileError, match="nonsense") as raised:
        kp.RawKernel("nonsense here;", "add")
    assert "nonsense" in raised.value.log


def test_arrays_of_two_devices_are_refused(device):
    if device.backend == "cpu":
        pytest.skip("it takes a second device")
    copy = kp.Kernel("field a, b : f32[1]; kernel copy { b = a }")
    with pytest.raises(kp.BadInputError, match=r"an array is on .* \(cpu\)"):
        copy(kp.zeros(3, "f4"), kp.zeros(3, "f4", device="cpu"))


def test_a_queue_takes_its_device_as_all_else_does(device, monkeypatch):
    monkeypatch.setenv("KERNPORT_BACKEND", "cpu")
    with kp.Queue(device.backend) as queue:
        assert queue.device == kp.Queue().device == device


def test_a_write_follows_the_reads_of_every_thread():
    slow, u, v = kp.Kernel(SLOW), kp.ones(1 << 14, "f4"), kp.zeros(1 << 14, "f4")
    first, second = kp.Queue(), kp.Queue()

    def read():
        with first:
            slow(u, v)

    thread = threading.Thread(target=read)
    thread.start()
    while u.queue is not first:
        time.sleep(0)
    with second:  # while the other thread compiles
        u.copy()
    thread.join()
    u.fill(2)
    assert (v.numpy() == 1).all()


def test_an_array_stays_in_order_with_each_stream_that_took_it():
    slow, u, v = kp.Kernel(SLOW), kp.ones(1 << 14, "f4"), kp.zeros(1 << 14, "f4")
    slow(u, v)
    first, second = kp.Queue(), kp.Queue()
    v._lend_to(first)
    v._lend_to(second)
    with first:
        slow(u, v)
    written = first.event()
    second.finish()
    assert written.has_happened


def test_a_recording_refuses_what_would_run_at_once():
    queue, u, simulation = kp.Queue(), kp.zeros(3, "i4"), kp.Simulation(COUNT, 3)
    for commands in (u.numpy, lambda: simulation.call("count")):
        with pytest.raises(kp.BadInputError, match="cannot record"):
            queue.record(commands)


def test_a_recording_may_end_inside_another_with():
    queue, other = kp.Queue(), kp.Queue()
    assert len(queue.record(other.__enter__)) == 0
    assert kp.zeros(1).queue is kp.device().queue


def test_a_raw_kernel_gets_no_copy_that_moves_cells():
    add, more = kp.RawKernel(IN_C, "add"), np.ones(4, "i4")
    cells = np.zeros(8, ">i4")  # which even the cpu must copy
    with pytest.raises(kp.BadInputError, match="'argument 0' must be copied"):
        add(4, 1, cells[::2], more, np.int32(3))
    add(4, 1, cells[4:], more, type("Packed", (bytes,), {})(np.int32(3).tobytes()))
    assert cells.tolist() == 4 * [0] + 4 * [3]


def test_python_exits_cleanly_while_daemon_threads_work():
    script = f"""
import threading, time, numpy as np, kernport as kp
count, ours, theirs = kp.Kernel({COUNT!r}), kp.zeros(9, "i4"), np.zeros(9, "i4")
simulation = kp.Simulation({COUNT!r} + "; step {{ count }}", 9)
count(ours), count(theirs), simulation.run(1)
def repeat(work):
    while True:
        work()
for work in (ours.numpy, lambda: count(theirs), lambda: simulation.run(10**12)):
    threading.Thread(target=repeat, args=[work], daemon=True).start()
class Slow:
    def __del__(self, sleep=time.sleep):
        sleep(0.2)
time.slow = Slow()
time.sleep(0.05)
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=60)
