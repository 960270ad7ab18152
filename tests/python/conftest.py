"""Each test runs with the cpu as its usual device, unless it asks for `device` or `cuda`."""

import os

import pytest

import kernport as kp

BACKENDS = ["cpu", "cuda", "hip", "level_zero", "opencl"]


def open_or_skip(backend):
    try:
        return kp.device(backend)
    except kp.Error as error:
        required = os.environ.get("KERNPORT_REQUIRE_BACKENDS", "").replace(",", " ").split()
        (pytest.fail if backend in required else pytest.skip)(str(error))


@pytest.fixture(autouse=True)
def _on_the_cpu(monkeypatch):
    monkeypatch.setenv("KERNPORT_BACKEND", "cpu")
    monkeypatch.delenv("KERNPORT_DEVICE", raising=False)


@pytest.fixture(params=BACKENDS)
def device(request, monkeypatch, _on_the_cpu):
    """That of each backend in turn, which is then the usual one."""
    monkeypatch.setenv("KERNPORT_BACKEND", request.param)
    return open_or_skip(request.param)


@pytest.fixture
def cuda(monkeypatch, _on_the_cpu):
    monkeypatch.setenv("KERNPORT_BACKEND", "cuda")
    return open_or_skip("cuda")
