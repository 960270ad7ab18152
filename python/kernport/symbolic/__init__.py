"""Kernels from SymPy and from pystencils. Neither is imported before it is needed."""
