# The peers are optional.
# mypy: disable-error-code="import-not-found, import-untyped"
"""One step of a stencil in each peer, in each form that may be its fastest.

The peers have the easier task: they apply no boundary rule, and nothing has to be ready for a next
step. Each gets a process of its own, so a peer's module is imported only where it is used.
"""

import functools
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from .stencil import Stencil


@dataclass
class Step:
    launch: Callable[[], object]
    result: Callable[[], Any]  # waits for the last launch, and gives the cells that it updated


Forms = Iterator[tuple[str, Callable[[], Step]]]


class Peer:
    module: str

    def __init__(self, threads: int | None) -> None:
        """With no number of threads it runs on the GPU."""
        self.threads = threads

    def upload(self, array: Any) -> Any:
        raise NotImplementedError

    def forms(self, stencil: Stencil, u: Any) -> Forms:
        raise NotImplementedError


class Pystencils(Peer):
    module = "pystencils"

    def upload(self, array: Any) -> Any:
        if self.threads:
            return array
        import cupy

        return cupy.asarray(array)

    def forms(self, stencil: Stencil, u: Any) -> Forms:
        import pystencils as ps

        old, new = (ps.Field.create_fixed_size(n, u.shape, dtype=u.dtype) for n in ("old", "new"))
        update = ps.Assignment(new.center, stencil.combine(lambda offset: old[offset]))
        out = u.copy()

        def step(compiled: Any, wait: Callable[[], object] = lambda: None) -> Step:
            def result() -> Any:
                wait()
                return stencil.window(out)

            out.fill(0)
            return Step(lambda: compiled(old=u, new=out), result)

        def on_cpu(simd: bool) -> Step:
            config = ps.CreateKernelConfig(default_dtype=u.dtype)
            config.target = ps.Target.auto_cpu() if simd else ps.Target.CPU
            config.cpu.openmp.enable = True
            config.cpu.openmp.num_threads = self.threads
            config.cpu.vectorize.enable = simd
            config.cpu.vectorize.assume_inner_stride_one = simd
            return step(ps.create_kernel(update, config).compile())

        @functools.cache
        def gpu_kernel() -> Any:
            import cupy

            target = ps.Target.HIP if cupy.cuda.runtime.is_hip else ps.Target.CUDA
            config = ps.CreateKernelConfig(target=target, default_dtype=u.dtype)
            return ps.create_kernel(update, config)

        def on_gpu(block: tuple[int, int, int] | None) -> Step:
            compiled = gpu_kernel().compile()
            if block:
                compiled.launch_config.fit_block_size(block)
            return step(compiled, u.device.synchronize)

        if self.threads:
            yield "explicit SIMD", lambda: on_cpu(True)
            yield "the compiler's SIMD", lambda: on_cpu(False)
            return
        yield "default block", lambda: on_gpu(None)
        blocks = [(128, 1, 1), (256, 1, 1), (512, 1, 1), (128, 2, 1), (64, 4, 1), (32, 8, 1)]
        deep_blocks = [(128, 2, 2), (64, 2, 2), (32, 4, 2), (32, 4, 4)]
        for block in blocks + deep_blocks * (stencil.rank == 3):
            yield "block {}×{}×{}".format(*block), functools.partial(on_gpu, block)


class Torch(Peer):
    module = "torch"

    def __init__(self, threads: int | None) -> None:
        super().__init__(threads)
        os.environ.setdefault("TORCHINDUCTOR_COMPILE_THREADS", "1")  # a pool takes longer to start
        import torch

        if threads:
            torch.set_num_threads(threads)

    def upload(self, array: Any) -> Any:
        import torch

        return torch.from_numpy(array).to("cpu" if self.threads else "cuda")

    def forms(self, stencil: Stencil, u: Any) -> Forms:
        import torch

        def padded(array: Any) -> Any:
            return stencil.apply(torch.nn.functional.pad(array, [stencil.radius] * 2 * array.ndim))

        # A GPU's allocator keeps its blocks, but a CPU would fault in each new result's pages.
        def on_cpu(function: Callable[[Any], Any], like: Any) -> Step:
            out = torch.zeros(like.shape, dtype=u.dtype)
            compiled = torch.compile(lambda old, new: new.copy_(function(old)), dynamic=False)
            return Step(lambda: compiled(u, out), lambda: out)

        def on_gpu(function: Callable[[Any], Any], _like: Any) -> Step:
            options = {"max_autotune_pointwise": True}
            compiled = torch.compile(function, dynamic=False, options=options)
            last = [u]

            def launch() -> None:
                last[0] = compiled(u)

            def result() -> Any:
                torch.cuda.synchronize()
                return last[0]

            return Step(launch, result)

        step = on_cpu if self.threads else on_gpu
        yield "slices", lambda: step(stencil.apply, stencil.window(u))
        yield "padded", lambda: step(padded, u)


class Jax(Peer):
    module = "jax"

    def __init__(self, threads: int | None) -> None:
        super().__init__(threads)
        os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
        os.environ["JAX_ENABLE_X64"] = "true"

    def upload(self, array: Any) -> Any:
        import jax

        return jax.device_put(array, jax.devices("cpu" if self.threads else "gpu")[0])

    def forms(self, stencil: Stencil, u: Any) -> Forms:
        import jax
        import jax.numpy as jnp

        # Each result is written over the one before.
        def step(function: Callable[[Any], Any], like: Any) -> Step:
            compiled = jax.jit(lambda old, _new: function(old), donate_argnums=1, keep_unused=True)
            last = [like * 0]

            def launch() -> None:
                last[0] = compiled(u, last[0])

            return Step(launch, lambda: last[0].block_until_ready())

        def shifted(array: Any, offset: tuple[int, ...]) -> Any:
            return jax.lax.pad(array, jnp.zeros((), array.dtype), [(-at, at, 0) for at in offset])

        yield "slices", lambda: step(stencil.apply, stencil.window(u))
        yield "padded", lambda: step(lambda old: stencil.apply(jnp.pad(old, stencil.radius)), u)
        yield "shifted", lambda: step(lambda old: stencil.combine(lambda at: shifted(old, at)), u)


PEERS: dict[str, type[Peer]] = {"pystencils": Pystencils, "torch.compile": Torch, "jax.jit": Jax}
