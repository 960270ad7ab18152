"""The command and a user's program under mpirun, on this machine alone and over shared memory."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
COMMAND = Path(os.environ.get("KERNPORT_COMMAND", ROOT / "build/bin/kernport")).resolve()
MPIRUN = os.environ.get("KERNPORT_MPIRUN", "mpirun")
SETTINGS = {
    "KERNPORT_BACKEND": "cpu",
    "KERNPORT_DEVICE": "",
    "KERNPORT_CPU_THREADS": "1",
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    # MPI keeps some of what it allocates.
    "LSAN_OPTIONS": "detect_leaks=0",
}


@pytest.fixture(autouse=True)
def in_an_empty_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def start(ranks, *words, status=0, **variables):
    launcher = [MPIRUN, "--oversubscribe", "--bind-to", "none", "-n", str(ranks)]
    done = subprocess.run(
        [*(launcher if ranks > 1 else []), *words],
        env={**os.environ, **SETTINGS, **variables},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert done.returncode in np.atleast_1d(status), done.stderr
    return done


def run(ranks, example, flags, **options):
    program = ROOT / f"examples/{example}.kern"
    return start(ranks, COMMAND, "run", program, *flags.split(), **options)


def test_the_acoustic_shot_has_the_same_bits_on_any_ranks():
    np.save("velocity.npy", np.random.default_rng(1).uniform(2e3, 3e3, (17, 18, 70)).astype("f4"))
    for ranks in (1, 2, 3, 4):
        flags = (
            f"--in velocity=velocity.npy --steps 20 --out p={ranks}.npy --out traces={ranks}.csv"
        )
        done = run(ranks, "acoustic", flags + (" --parts 2x1x2" if ranks == 4 else ""))
        assert done.stderr.count("20 steps") == 1
        for extension in ("npy", "csv"):
            assert Path(f"{ranks}.{extension}").read_bytes() == Path(f"1.{extension}").read_bytes()
    assert "4 ranks, in 2x1x2 parts" in done.stderr
    assert np.abs(np.loadtxt("1.csv", delimiter=",", skiprows=1)[-1, :3]).min() > 0


def test_frames_and_checkpoints_of_a_split_run_are_those_of_the_whole():
    flags = "--shape 31x40 --out-every 6 --fuse 2"
    whole = run(1, "cahn_hilliard", f"{flags} --steps 12 --out c=whole.vti")
    run(3, "cahn_hilliard", f"{flags} --steps 8 --out c=split.vti --checkpoint kept")
    split = run(2, "cahn_hilliard", f"{flags} --steps 12 --out c=split.vti --resume kept")
    for ending in ("_000006.vti", "_000012.vti", ".vti"):
        assert Path(f"split{ending}").read_bytes() == Path(f"whole{ending}").read_bytes()
    assert Path("split.pvd").read_text() == Path("whole.pvd").read_text().replace("whole", "split")
    found, expected = (
        [float(line.split(" = ")[1]) for line in done.stdout.splitlines()]
        for done in (split, whole)
    )
    assert len(expected) == 2
    assert found == pytest.approx(expected, rel=1e-11)


@pytest.mark.parametrize(
    ("example", "flags"),
    [
        ("dam_break", "--shape 101 --out w=OUT.npy --out t=OUT.csv"),
        ("fdtd", "--shape 31x70 --steps 30 --out ez=OUT.npy --out ez=OUT.png"),
    ],
)
def test_examples_have_the_same_bits_split(example, flags):
    for ranks in (1, 4):
        run(ranks, example, flags.replace("OUT", str(ranks)))
    whole, split = ([file.read_bytes() for file in sorted(Path().glob(f"{n}.*"))] for n in (1, 4))
    assert len(whole) == 2
    assert split == whole


def test_conjugate_gradients_converge_on_a_split_grid():
    f = np.random.default_rng(2).normal(size=(20, 13))
    np.save("f.npy", f)
    run(3, "poisson_cg", "--in f=f.npy --out u=u.npy")
    u = np.load("u.npy")
    rows, columns = np.vstack([-u[:1], u, -u[-1:]]), np.hstack([-u[:, :1], u, -u[:, -1:]])
    found = -np.diff(rows, 2, axis=0) * 20**2 - np.diff(columns, 2, axis=1) * 13**2
    assert np.abs(found - f).max() < 1e-8


def test_what_cannot_be_split_is_refused_once():
    done = run(2, "transpose", "--shape 32x32", status=2)
    assert done.stderr.count("cannot be split into 2 parts") == 1


def test_an_error_on_one_rank_ends_all_with_its_message():
    shutil.copy(ROOT / "examples/heat.kern", "0.kern")
    shutil.copy(ROOT / "examples/heat.kern", "2.kern")
    script = 'exec "$0" run "$OMPI_COMM_WORLD_RANK.kern" --shape 8x8x8'
    done = start(3, "sh", "-c", script, COMMAND, status=2)
    assert done.stderr.count("1.kern") == 1


def test_a_users_own_mpi_runs_lattice_boltzmann_split():
    done = start(4, os.environ["KERNPORT_MPI_USER"])
    assert done.stdout.splitlines() == ["rank 3 gives up"] * 4


def test_mpi_ends_with_the_last_team_and_not_the_first():
    assert start(2, os.environ["KERNPORT_MPI_USER"], "two teams").stderr == ""


def test_device_memory_is_named_in_any_case_and_must_have_addresses():
    heat = (2, "heat", "--shape 8x8x8 --steps 2")
    done = run(*heat, KERNPORT_MPI_DEVICE_MEMORY="CPU", KERNPORT_LOG="info")
    assert "ghost layers travel from device memory" in done.stderr
    done = run(*heat, KERNPORT_MPI_DEVICE_MEMORY="opencl", status=2)
    assert "KERNPORT_MPI_DEVICE_MEMORY is 'opencl', but" in done.stderr


def test_the_cavity_writes_the_same_file_split():
    cavity = COMMAND.with_name("kernport-cavity")
    if not cavity.exists():
        pytest.skip("needs the examples")
    for ranks in (1, 2):
        done = start(ranks, cavity, "--n", "9", "--re", "1", "--csv", f"{ranks}.csv")
        assert done.stdout.count("steady after") == 1
    assert Path("2.csv").read_text() == Path("1.csv").read_text()


def test_ranks_of_one_machine_take_its_devices_in_turn():
    if "opencl" not in os.environ.get("KERNPORT_REQUIRE_BACKENDS", ""):
        pytest.skip("needs PoCL")
    Path("empty.kern").write_text("field u : f32[1]")
    words = [COMMAND, "run", "empty.kern", "--shape", "8"]
    twins = {
        "KERNPORT_BACKEND": "opencl",
        "POCL_DEVICES": "pthread pthread",
        "KERNPORT_LOG": "info",
    }
    done = start(2, *words, **twins)
    for turn in (0, 1):
        assert f"member {turn} of this machine takes device {turn} of opencl" in done.stderr


def test_without_the_library_several_ranks_fail_and_one_runs():
    built = COMMAND.parents[1]
    shutil.copytree(built / "lib", "lib", symlinks=True, ignore=shutil.ignore_patterns("*_mpi*"))
    Path("bin").mkdir()
    words = [shutil.copy(COMMAND, "bin"), "run", "empty.kern", "--shape", "8"]
    Path("empty.kern").write_text("field u : f32[1]")
    for variable in ("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"):
        done = start(1, *words, status=3, **{variable: "2"})
        assert f"{variable} says that this is one of 2 ranks, but libkernport_mpi" in done.stderr
    start(1, *words, PMI_SIZE="1", SLURM_NTASKS="2")
    start(1, *words, PMI_SIZE="2", KERNPORT_MPI="0")


def test_neither_the_command_nor_core_links_mpi():
    needed = start(1, "ldd", COMMAND).stdout
    assert "libkernport.so" in needed
    assert "libmpi" not in needed
    assert "libkernport_mpi" not in needed
