"""Compiles plain Python with numba. Only this module and `checked` import it.

The code that is compiled knows nothing of numba. To it, an array is a list: of numbers if the
array is flat, and of tuples if it has rows. A dataclass, such as a system, is passed as those of
its attributes that the code names, and its methods are compiled with it.

Arrays go in as bare pointers, which spares the loop all reference counting. So they must be
contiguous, and the compiled code can't ask their length. A user's code is never given one.
"""

import hashlib
import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import is_dataclass
from functools import cache
from pathlib import Path
from types import FunctionType, NoneType
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    intrinsic,
    lower_getattr_generic,
    models,
    overload,
    overload_attribute,
    overload_method,
    register_jitable,
    register_model,
    unbox,
)

from formbook.engine.checked import CheckedType, new_options
from formbook.engine.foreign import attribute_of, is_constant, is_foreign, objects_in, survey
from formbook.engine.hints import fetch_early

_CACHE_LINE = 64
_OPTIONS = {"error_model": "numpy", "forceinline": True}
_PACKAGE = Path(__file__).parent.parent

_classes: dict[str, type] = {}
_methods: set[str] = set()
_dispatchers: list[object] = []


def compile_for(
    function: Callable[..., Any], arguments: Sequence[Any]
) -> Callable[..., Any] | None:
    """`function` as machine code, for arguments of these kinds, unless numba is switched off."""
    if numba.config.DISABLE_JIT:
        return None
    assert isinstance(function, FunctionType)
    classes = {
        type(each) for value in arguments if not is_foreign(value) for each in objects_in(value)
    }
    names = _register_reachable(function, classes, set())
    for system in filter(is_foreign, arguments):
        names |= survey(function, system)[0]
    signature = tuple(
        _checked_type(value, names) if is_foreign(value) else _type_of(value, names)
        for value in arguments
    )

    # numba keeps old code when a function that it inlined is edited, and lets processes that cache
    # different signatures overwrite each other. A name for each version and signature avoids both.
    copy = FunctionType(function.__code__, function.__globals__, function.__name__)
    copy.__qualname__ = f"{function.__name__}_{_digest((_source_digest(), signature))}"
    if not any(map(is_foreign, arguments)):
        # The cache may have no writable folder, a full disk or a damaged file. Each process then
        # compiles for itself.
        with suppress(Exception):
            return _build(copy, signature, cached=True)
    return _build(copy, signature, cached=False)


def _build(function: FunctionType, signature: Any, *, cached: bool) -> Callable[..., Any]:
    dispatcher = numba.njit(nogil=True, error_model="numpy", cache=cached)(function)
    compiled: Callable[..., Any] = dispatcher.compile(signature)
    # The code is freed with its dispatcher.
    _dispatchers.append(dispatcher)
    return compiled


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


@cache
def _source_digest() -> str:
    files = sorted([*_PACKAGE.glob("systems/*.py"), *_PACKAGE.glob("engine/*.py")])
    return _digest([file.read_bytes() for file in files])


def _register_reachable(function: FunctionType, classes: set[type], seen: set[Any]) -> set[str]:
    """Tell numba of each function and method that `function` may call. Returns all names used."""
    if function in seen:
        return set()
    seen.add(function)
    names = set(function.__code__.co_names)
    for name in function.__code__.co_names:
        helper = function.__globals__.get(name)
        if isinstance(helper, FunctionType) and helper is not fetch_early:
            _register_function(helper)
            names |= _register_reachable(helper, classes, seen)
        for kind in classes:
            method = getattr(kind, name, None)
            if isinstance(method, FunctionType):
                _register_method(name, method)
                names |= _register_reachable(method, classes, seen)
    return names


@cache
def _register_function(function: FunctionType) -> None:
    register_jitable(**_OPTIONS)(function)


def _register_method(name: str, example: FunctionType) -> None:
    """Our classes share one type, which the cache can find by name, and so one signature a name."""
    if name not in _methods:
        _methods.add(name)
        _overload(Fields, name, example, lambda kind: getattr(_classes[kind.label], name, None))


def _overload(
    owner: type, name: str, example: Any, find: Callable[[Any], Any], options: Any = _OPTIONS
) -> None:
    def implementation(*kinds: Any) -> Any:
        return find(kinds[0])

    if isinstance(example, property):
        overload_attribute(owner, name, strict=False, jit_options=options)(implementation)
    else:
        # numba matches a call's arguments to this signature.
        implementation.__signature__ = inspect.signature(example)  # type: ignore[attr-defined]
        overload_method(owner, name, strict=False, jit_options=options)(implementation)


def _checked_type(system: object, names: set[str]) -> Any:
    """A new type for a user's system, whose methods are compiled afresh and with checks."""
    options, objects = new_options(), [*objects_in(system)]

    def type_of(value: object) -> Any:
        own, members = type(f"FieldsOf{type(value).__name__}", (Fields, CheckedType), {}), []
        register_model(own)(_FieldsModel)
        for name in sorted(names):
            member = attribute_of(value, name)
            if isinstance(member, (FunctionType, property)):
                code = getattr(member, "fget", member)
                _overload(own, name, member, lambda _, code=code: code, options)  # type: ignore[misc]
            elif any(member is each for each in objects[1:]):
                members.append((name, type_of(member)))
            elif member is not None and is_constant(member):
                members.append((name, numba.typeof(member)))
        return own(own.__name__, tuple(members))

    return type_of(system)


def _type_of(value: Any, names: set[str]) -> Any:
    if isinstance(value, np.ndarray):
        cell = numba.from_dtype(value.dtype)
        return Cells(cell if value.ndim == 1 else types.UniTuple(cell, value.shape[1]))
    if not is_dataclass(value):
        return numba.typeof(value)
    kind: type = type(value)
    # A module that is loaded again has classes with the old names.
    label = f"{kind.__module__}.{kind.__qualname__}"
    if _classes.setdefault(label, kind) is not kind:
        label += str(id(kind))
        _classes[label] = kind
    members = []
    for name in sorted(names):
        member = getattr(value, name, ...)
        if isinstance(member, (int, float, np.ndarray, NoneType)) or is_dataclass(member):
            members.append((name, _type_of(member, names)))
    return Fields(label, tuple(members))


class Cells(types.CPointer):
    """An array, as the address of its first number or row."""


class Fields(types.Type):
    """An object, as some of its attributes."""

    def __init__(self, label: str, members: tuple[tuple[str, Any], ...]) -> None:
        self.label, self.members = label, members
        super().__init__(f"Fields_{_digest((label, members))}")


register_model(Cells)(models.PointerModel)


@register_model(Fields)
class _FieldsModel(models.StructModel):
    def __init__(self, manager: Any, kind: Fields) -> None:
        super().__init__(manager, kind, list(kind.members))


@infer_getattr
class _FieldTypes(AttributeTemplate):
    key = Fields

    def generic_resolve(self, kind: Fields, name: str) -> Any:
        return dict(kind.members).get(name)


@lower_getattr_generic(Fields)
def _get_field(context: Any, builder: Any, kind: Fields, struct: Any, name: str) -> Any:
    return getattr(cgutils.create_struct_proxy(kind)(context, builder, value=struct), name)


@intrinsic
def _prefetch(typing_context: Any, cells: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = builder.bitcast(builder.gep(values[0], [values[1]]), cgutils.voidptr_t)
        size = context.get_abi_sizeof(context.get_data_type(cells.dtype))
        # To write, as data. The nearest cache awaits few lines at once, so a wide cell stops short.
        locality = 2 if size > _CACHE_LINE else 3
        flags = [cgutils.int32_t(flag) for flag in (1, locality, 1)]
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        prefetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        # A wide cell lies across several lines of the cache.
        for offset in [*range(0, size, _CACHE_LINE), *[size - 1] * (size > _CACHE_LINE)]:
            builder.call(prefetch, [builder.gep(address, [cgutils.intp_t(offset)]), *flags])
        return context.get_dummy_value()

    return types.none(cells, types.intp), generate


@overload(fetch_early, jit_options=_OPTIONS, strict=False)
def _fetch_early(cells: Any, index: Any) -> Any:
    return lambda cells, index: _prefetch(cells, index)


@unbox(Cells)
def _unbox_cells(kind: Cells, array: Any, call: Any) -> Any:
    has_rows = isinstance(kind.dtype, types.UniTuple)
    as_array = types.Array(kind.dtype.dtype if has_rows else kind.dtype, 1 + has_rows, "C")
    native = call.unbox(as_array, array)
    data = call.context.make_array(as_array)(call.context, call.builder, native.value).data
    # The caller holds the array for the length of the call.
    call.context.nrt.decref(call.builder, as_array, native.value)
    pointer = call.builder.bitcast(data, call.context.get_value_type(kind))
    return NativeValue(pointer, is_error=native.is_error)


@unbox(Fields)
def _unbox_fields(kind: Fields, instance: Any, call: Any) -> Any:
    struct = cgutils.create_struct_proxy(kind)(call.context, call.builder)
    failed = cgutils.false_bit
    for name, member_kind in kind.members:
        member = call.pyapi.object_getattr_string(instance, name)
        native = call.unbox(member_kind, member)
        call.pyapi.decref(member)
        setattr(struct, name, native.value)
        failed = call.builder.or_(failed, native.is_error)
    return NativeValue(struct._getvalue(), is_error=failed)
