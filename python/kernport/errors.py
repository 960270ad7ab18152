"""What core's errors become. Each is also the built-in exception that fits it best."""


class Error(Exception):
    """Any failure that core reports. `log` holds the compiler's output, if there is any."""

    log: str = ""
    vendor_code: int = 0


class BadInputError(Error, ValueError):
    """A wrong argument, kernel text or file."""


class NotFoundError(Error, LookupError):
    """No such backend or device, or its driver is missing."""


class UnsupportedError(Error, NotImplementedError):
    """The backend, the device or kernport itself lacks a feature."""


class OutOfMemoryError(Error, MemoryError):
    """The device stays usable."""


class CompileError(Error):
    """The vendor's compiler refused the source."""


class DeviceLostError(Error):
    """Every later use of the device fails the same way."""


class WriteError(Error, OSError):
    """A file could not be written."""


class NotANumberError(Error, FloatingPointError):
    """The condition of an `until` met NaN."""


class KernelWarning(UserWarning):
    """Kernel text that is valid, but may not mean what its author did."""


_BY_STATUS: dict[int, type[Error]] = {
    1: BadInputError,
    2: NotFoundError,
    3: UnsupportedError,
    4: OutOfMemoryError,
    5: CompileError,
    6: DeviceLostError,
    7: WriteError,
    11: NotANumberError,
}


def _from_core(status: int, message: bytes, vendor_code: int, log: bytes) -> Error:
    text, log_text = (each.decode(errors="replace").rstrip() for each in (message, log))
    error = _BY_STATUS.get(status, Error)(text if log_text in text else f"{text}\n{log_text}")
    error.log, error.vendor_code = log_text, vendor_code
    return error
