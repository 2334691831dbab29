"""What compiled code is given: each argument as a run of plain numbers and addresses.

The code that is compiled knows nothing of this. To it, an array is a list: of numbers if the
array is flat, and of tuples if it has rows. A dataclass, such as a system, is passed as those of
its attributes that the code names, and its methods are compiled with it.

Arrays go in as bare addresses, which spares the loop all reference counting. So they must be
contiguous, and the compiled code can't ask their length. A user's code is never given one.
"""

from collections.abc import Iterator, Sequence
from dataclasses import is_dataclass
from types import FunctionType, NoneType
from typing import Any, NamedTuple

import numpy as np

from formbook.engine.foreign import attribute_of, is_constant, is_foreign, objects_in, survey

# `bool`, `int`, `float`, `NoneType`, a `Cells`, a `Record`, or a plain tuple of kinds.
Kind = Any


class Cells(NamedTuple):
    """An array. `row` is empty if it is flat."""

    dtype: np.dtype[Any]
    row: tuple[int, ...]


class Record(NamedTuple):
    """An object, as some of its attributes."""

    cls: type
    members: tuple[tuple[str, Kind], ...]


class Signature(NamedTuple):
    kinds: tuple[Kind, ...]
    # Every name that the code uses, and all of our own code that it may run.
    names: set[str]
    reached: list[FunctionType]
    # What it calls by a global's name, and an example of each method that it calls.
    functions: list[FunctionType]
    methods: dict[str, FunctionType]


def signature_of(function: FunctionType, arguments: Sequence[Any]) -> Signature:
    ours = [value for value in arguments if not is_foreign(value)]
    classes = {type(each) for value in ours for each in objects_in(value)}
    names: set[str] = set()
    functions, methods, reached = [], {}, [function]
    for each in reached:
        names.update(each.__code__.co_names)
        for name in each.__code__.co_names:
            helper = each.__globals__.get(name)
            if isinstance(helper, FunctionType) and helper not in functions:
                functions.append(helper)
                reached.append(helper)
            for method in (getattr(cls, name, None) for cls in classes):
                if isinstance(method, FunctionType):
                    methods[name] = method
                    if method not in reached:
                        reached.append(method)
    for system in filter(is_foreign, arguments):
        names |= survey(function, system)[0]
    in_order = sorted(names)
    kinds = tuple(
        (_users_record if is_foreign(value) else _kind_of)(value, in_order) for value in arguments
    )
    return Signature(kinds, names, reached, functions, methods)


def _kind_of(value: Any, names: list[str]) -> Kind:
    if isinstance(value, np.ndarray):
        return Cells(value.dtype, value.shape[1:])
    if isinstance(value, tuple):
        return tuple(_kind_of(each, names) for each in value)
    if not is_dataclass(value):
        return type(value.item() if isinstance(value, np.generic) else value)
    members = ((name, getattr(value, name, ...)) for name in names)
    passed = (
        (name, _kind_of(member, names))
        for name, member in members
        if isinstance(member, (int, float, np.ndarray, NoneType)) or is_dataclass(member)
    )
    return Record(type(value), tuple(passed))


def _users_record(system: Any, names: list[str]) -> Record:
    """Only what can't change while the code runs: numbers, tuples and the systems in its fields."""
    inner, members = [*objects_in(system)][1:], []
    for name in names:
        member = attribute_of(system, name)
        if any(member is each for each in inner):
            members.append((name, _users_record(member, names)))
        elif member is not None and is_constant(member):
            members.append((name, _kind_of(member, names)))
    return Record(type(system), tuple(members))


def leaves(kind: Kind) -> Iterator[Kind]:
    """The kinds of the numbers and addresses that a value is passed as."""
    if type(kind) is Record:
        kind = tuple(member for _, member in kind.members)
    if type(kind) is tuple:
        for each in kind:
            yield from leaves(each)
    else:
        yield kind


def flatten(kind: Kind, value: Any, into: list[Any]) -> None:
    """Append the numbers and addresses themselves. Raises if the value is not of this kind."""
    if type(kind) is Record:
        for name, member in kind.members:
            flatten(member, getattr(value, name), into)
    elif type(kind) is tuple:
        for each, item in zip(kind, value, strict=True):
            flatten(each, item, into)
    elif type(kind) is Cells:
        if (value.dtype, value.shape[1:]) != kind or not value.flags.c_contiguous:
            raise TypeError(f"The compiled code takes a contiguous array of {kind}.")
        into.append(value.ctypes.data)
    elif kind is int and not -(2**63) <= value < 2**63:
        raise OverflowError(f"{value} is too large for compiled code.")
    else:
        into.append(value)
