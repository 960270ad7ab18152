"""Simulations: their fields by name, their files, and how runs end."""

import _thread
import threading
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import kernport as kp

HEAT = """
field u, next, source : f32[1]
param rate = 0.25
state time = 0
boundary u = periodic
kernel spread { next = u + rate * (u[-1] + u[1] - 2 * u) + source }
kernel measure { reduce peak = max(u) }
step { spread; swap u, next; time += 2; record first = at(u, 0) }
finish { measure }
"""
START = np.random.default_rng(2).random(50, "f4")


def stepped(u, steps, rate=0.25):
    for _ in range(steps):
        u = u + np.float32(rate) * (np.roll(u, 1) + np.roll(u, -1) - 2 * u)
    return u


def test_fields_scalars_and_records_go_by_name(device):
    simulation = kp.Simulation(HEAT, (50,))
    simulation["u"] = START
    simulation["rate"] = 0.125
    simulation.run(3)
    assert (simulation.device, simulation.iteration, simulation["time"]) == (device, 3, 6)
    assert_array_equal(simulation["u"], stepped(START, 3, 0.125), strict=True)
    assert simulation["peak"] == simulation["u"].max()
    assert simulation["first"].tolist() == [stepped(START, n, 0.125)[0] for n in (1, 2, 3)]


def test_a_bound_array_holds_its_field_after_work_that_was_queued(device):
    u = kp.zeros(50, "f4")
    simulation = kp.Simulation(HEAT, arrays={"u": u})
    with kp.Queue():
        u[...] = kp.array(START)
    simulation.run(3)
    assert_array_equal(u.numpy(), stepped(START, 3))


def test_numpys_memory_is_bound_with_no_copy_or_not_at_all(device):
    u = START.copy()
    if not device.reaches_host:
        with pytest.raises(kp.UnsupportedError, match="cannot work on this memory"):
            kp.Simulation(HEAT, arrays={"u": u})
        return
    kp.Simulation(HEAT, arrays={"u": u}).run(1)
    assert_array_equal(u, stepped(START, 1))


def test_a_read_only_array_is_never_written(tmp_path):
    frozen = np.frombuffer(START.tobytes(), "f4")
    simulation = kp.Simulation(HEAT, arrays={"source": frozen})
    simulation.run(1)
    assert_array_equal(simulation["u"], START)
    simulation.checkpoint(tmp_path)
    simulation.save("next", tmp_path / "zeros.npy")
    for change in (
        lambda: simulation.bind(next=frozen),
        lambda: simulation.__setitem__("source", 0),
        lambda: simulation.load("source", tmp_path / "zeros.npy"),
        lambda: simulation.restore(tmp_path),
    ):
        with pytest.raises(kp.BadInputError, match="read-only"):
            change()
    assert_array_equal(frozen, START)


def test_files_and_checkpoints_carry_the_state(tmp_path):
    first, second = kp.Simulation(HEAT, (50,)), kp.Simulation(HEAT, (50,))
    np.save(tmp_path / "start.npy", START)
    first.load("u", tmp_path / "start.npy")
    first.advance(2)
    first.checkpoint(tmp_path / "saved")
    second.restore(tmp_path / "saved")
    second.run(2)
    second.save("u", tmp_path / "end.npy")
    assert_array_equal(np.load(tmp_path / "end.npy"), stepped(START, 4))
    with pytest.raises(OSError, match="missing"):
        second.save("u", tmp_path / "missing" / "end.npy")


def test_an_array_takes_its_shape_from_what_it_is_given():
    simulation = kp.Simulation("field u : u8[1]; array table : u8[?](2); kernel k { u = 1 }", (3,))
    simulation["table"] = np.ones((4, 2), "u1")
    assert simulation["table"].shape == (4, 2)
    with pytest.raises(OverflowError):
        simulation["u"] = 256
    with pytest.raises(TypeError, match="cast"):
        simulation["u"] = 0.5
    with pytest.raises(kp.BadInputError, match="no field 'tabel'"):
        simulation["tabel"]


def test_ctrl_c_stops_a_run_while_other_threads_go_on():
    simulation = kp.Simulation(Path(__file__).parents[2] / "examples/heat.kern", (8, 8, 8), fuse=1)
    has_begun, refusals = threading.Event(), []

    def interrupt():
        has_begun.wait()
        try:
            simulation["u"]
        except kp.BadInputError as error:
            refusals.append(str(error))
        _thread.interrupt_main()

    thread = threading.Thread(target=interrupt)
    thread.start()
    with pytest.raises(KeyboardInterrupt):
        simulation.run(10**15, lambda done, total: done > 0 and has_begun.set())
    thread.join()
    assert "in use" in refusals[0]
    stopped_at = simulation.iteration
    simulation.run(2)
    assert simulation.iteration == stopped_at + 2 > 2


def test_failures_of_a_run_are_exceptions():
    text = "field u : f32[1]; kernel k { reduce s = sum(u / u) }; step until s < 1 { k }"
    simulation = kp.Simulation(text, (3,))
    with pytest.raises(kp.NotANumberError, match="met NaN"):
        simulation.run(1)
    with pytest.raises(ZeroDivisionError):
        kp.Simulation(HEAT, (3,)).run(1, lambda done, total: total / done)
    with pytest.raises(kp.BadInputError, match="natural number"):
        simulation.run(-1)


def test_a_refused_value_leaves_an_array_as_it_was():
    simulation = kp.Simulation("field u : u8[1]; array w : u8[?]; kernel k { u = w[0] }", 3)
    simulation["w"] = [1, 255]
    with pytest.raises(TypeError, match="cast"):
        simulation["w"] = [0.5, 0.5, 0.5]
    assert simulation["w"].tolist() == [1, 255]


def test_a_file_is_read_as_windows_saves_it_and_no_further_than_the_limit(tmp_path):
    file = tmp_path / "heat.kern"
    file.write_text(HEAT, encoding="utf-8-sig", newline="\r\n")
    assert kp.Program(file).fields == kp.Program(HEAT).fields
    file.write_text(HEAT, encoding="utf-16")
    with pytest.raises(kp.BadInputError, match="the text is UTF-16"):
        kp.Program(file)
    with pytest.raises(kp.BadInputError, match="longer than 16 MiB"):
        kp.Program(Path("/dev/zero"))
