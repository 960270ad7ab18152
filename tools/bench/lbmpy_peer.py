#!/usr/bin/env python3
"""Times D3Q19 SRT on the CPU in kernport and in lbmpy, by turns. See docs/lbm.md."""

import argparse
import os
import re
import statistics
import subprocess
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

PROGRAM = Path(__file__).resolve().parents[2] / "build/bin/kernport-lbm-bench"
DTYPES = {"f32": "float32", "f64": "float64"}


def kernport_rate(program: Path, storage: str, side: int, threads: int) -> float:
    output = subprocess.run(
        [program, "--n", str(side), "--storage", storage],
        env=os.environ | {"KERNPORT_BACKEND": "cpu", "KERNPORT_CPU_THREADS": str(threads)},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout
    return float(re.findall(r"(\S+) GLUP/s", output)[0])


def lbmpy_step(storage: str, side: int, threads: int, simd: bool) -> Callable[[], None]:
    """Its stream and collide kernel alone, from one array to another, with no walls."""
    lbmpy, numpy, pystencils = map(import_module, ("lbmpy", "numpy", "pystencils"))
    arrays = {
        name: numpy.full((side + 2,) * 3 + (19,), 1e-3, DTYPES[storage], order="F")
        for name in ("src", "dst")
    }
    source, target = (
        pystencils.Field.create_from_numpy_array(name, array, index_dimensions=1)
        for name, array in arrays.items()
    )
    config = pystencils.CreateKernelConfig(
        target=pystencils.Target.auto_cpu() if simd else pystencils.Target.CPU,
        default_dtype=DTYPES[storage],
    )
    config.cpu.openmp.enable = True
    config.cpu.openmp.num_threads = threads
    config.cpu.vectorize.enable = simd
    config.cpu.vectorize.assume_inner_stride_one = simd
    rule = lbmpy.create_lb_update_rule(
        lbm_config=lbmpy.LBMConfig(
            stencil=lbmpy.LBStencil(lbmpy.Stencil.D3Q19),
            method=lbmpy.Method.SRT,
            relaxation_rate=1.8,
        ),
        lbm_optimisation=lbmpy.LBMOptimisation(
            symbolic_field=source, symbolic_temporary_field=target, cse_global=True
        ),
        config=config,
    )
    kernel = pystencils.create_kernel(rule, config).compile()
    return lambda: kernel(**arrays)


def lbmpy_rate(storage: str, side: int, threads: int, simd: bool) -> float:
    step = lbmpy_step(storage, side, threads, simd)
    step()
    samples = []
    for _ in range(7):
        start = time.perf_counter()
        step()
        samples.append(time.perf_counter() - start)
    return side**3 / statistics.median(samples) / 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=PROGRAM, help="kernport-lbm-bench")
    parser.add_argument("--n", type=int, default=160, help="cells along a side")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    flags = parser.parse_args()
    print("| GLUP/s | kernport | lbmpy | lbmpy with SIMD | ratio to the better |")
    print("| --- | --- | --- | --- | --- |")
    for storage in DTYPES:
        plain, simd = (lbmpy_rate(storage, flags.n, flags.threads, each) for each in (False, True))
        ours = kernport_rate(flags.program, storage, flags.n, flags.threads)
        ratio = ours / max(plain, simd)
        print(f"| {storage} | {ours:.3f} | {plain:.3f} | {simd:.3f} | {ratio:.2f} |", flush=True)


if __name__ == "__main__":
    main()
