"""Tells a user's code from Formbook's, and lists all that its compiled form would take as fixed."""

from collections.abc import Hashable, Iterator
from dataclasses import fields, is_dataclass
from functools import cache, cached_property
from inspect import getattr_static
from itertools import chain
from types import BuiltinFunctionType, CellType, FunctionType, ModuleType
from typing import Any

import numpy as np


def is_ours(code: object) -> bool:
    """Whether a function or class is Formbook's. A wrapper can't borrow the name of its module."""
    if isinstance(code, FunctionType):
        return str(code.__globals__.get("__name__")).startswith("formbook.")
    return isinstance(code, type) and code.__module__.startswith("formbook.")


def is_foreign(value: object) -> bool:
    """Whether this is or holds a user's class, or one of ours with a method replaced."""
    return not all(_is_untouched(type(each)) for each in objects_in(value))


def _is_untouched(kind: type) -> bool:
    bases = kind.__mro__[:-1]
    if not all(map(is_ours, bases)):
        return False
    members = chain.from_iterable(vars(base).values() for base in bases)
    return _has_our_methods(bases, tuple(filter(callable, members)))


@cache
def _has_our_methods(bases: tuple[type, ...], _methods: Hashable) -> bool:
    """The answer is kept until a method is replaced. Python itself writes the special ones."""
    return all(
        is_ours(member) or name.startswith("__")
        for base in bases
        for name, member in vars(base).items()
        if callable(member)
    )


def objects_in(value: object) -> Iterator[Any]:
    """A dataclass, and those in its fields."""
    if is_dataclass(value):
        yield value
        for field in fields(value):
            yield from objects_in(getattr(value, field.name))


def is_constant(value: object) -> bool:
    """Whether a value is a number, None or a tuple of such, and so can never change."""
    if type(value) is tuple:
        return all(map(is_constant, value))
    return value is None or type(value) in (bool, int, float, np.float64)


def attribute_of(value: object, name: str) -> Any:
    """An attribute, or the function or property behind it. None if it is missing or neither."""
    member = getattr_static(value, name, None)
    if isinstance(member, cached_property):
        member = getattr(value, name)
    is_own = name in vars(value)
    return None if is_own and isinstance(member, (FunctionType, property)) else member


def survey(function: FunctionType, system: object) -> tuple[set[str], Hashable]:
    """The names that `function` may ask of a system, and a key that changes with any of its code.

    The key covers methods, the globals, closures and defaults that they read, and the types of the
    system's attributes. numba builds all of those into the compiled code.
    """
    objects = list(objects_in(system))
    names: set[str] = set()
    key: list[object] = []
    reached = [function]
    for each in reached:
        outside = [
            *(each.__globals__.get(name) for name in each.__code__.co_names),
            *map(_contents, each.__closure__ or ()),
            *(each.__defaults__ or ()),
            *(each.__kwdefaults__ or {}).values(),
        ]
        new = sorted({*each.__code__.co_names} - names)
        names.update(new)
        members = [attribute_of(owner, name) for name in new for owner in objects]
        key += [each.__code__, *map(_identity, outside), *map(_shape, members)]
        for value in (*outside, *members):
            code = value.fget if isinstance(value, property) else value
            if isinstance(code, FunctionType) and code not in reached:
                reached.append(code)
    return names, tuple(key)


def _contents(cell: CellType) -> Any:
    try:
        return cell.cell_contents
    except ValueError:
        return None


def _identity(value: Any) -> object:
    if is_constant(value):
        return repr(value)
    is_code = isinstance(value, (FunctionType, BuiltinFunctionType, ModuleType, property, type))
    return value if is_code else type(value)


def _shape(value: Any) -> object:
    """A system's numbers are read afresh at each call, so only their types are fixed."""
    if type(value) is tuple:
        return tuple(map(_shape, value))
    return type(value) if is_constant(value) else _identity(value)
