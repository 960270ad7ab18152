"""Kernels and programs from Python expressions. See docs/python/builder.md."""

# ruff: noqa: F403
from .actions import Action as Action
from .actions import assign as assign
from .actions import record as record
from .actions import repeat as repeat
from .actions import swap as swap
from .actions import until as until
from .expressions import Expr as Expr
from .expressions import Value as Value
from .expressions import expr as expr
from .functions import *
from .kernel import KernelBuilder as KernelBuilder
from .places import Place as Place
from .places import at as at
from .program import Builder as Builder
from .rules import *
from .types import *
