"""Compiles plain Python to machine code with numba. Only this module and `checked` import it.

numba is taught the kinds of argument that `signatures` describes.
"""

import hashlib
import inspect
from collections.abc import Callable, Sequence
from functools import cache
from types import FunctionType, NoneType
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_getattr_generic,
    models,
    overload,
    overload_attribute,
    overload_method,
    register_jitable,
    register_model,
)

from formbook.engine import signatures
from formbook.engine.checked import CheckedType, new_options
from formbook.engine.foreign import attribute_of, is_foreign
from formbook.engine.hints import fetch_early
from formbook.engine.machine_code import MachineCode, llvm_parameters
from formbook.engine.signatures import Kind, Record, Signature

_CACHE_LINE = 64
_OPTIONS = {"error_model": "numpy", "forceinline": True}
_SIMPLE_TYPES = {bool: types.boolean, int: types.int64, float: types.float64, NoneType: types.none}

_classes: dict[str, type] = {}
_methods: set[str] = set()


def compile_for(
    function: FunctionType, arguments: Sequence[Any], signature: Signature
) -> MachineCode:
    """`function` as machine code, for arguments of these kinds."""
    for helper in signature.functions:
        _register_function(helper)
    for name, method in signature.methods.items():
        _register_method(name, method)
    argument_types = tuple(
        _checked_type(value, kind, signature.names) if is_foreign(value) else _type_of(kind)
        for value, kind in zip(arguments, signature.kinds, strict=True)
    )
    jit = numba.njit(error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)
    dispatcher = jit(function)
    dispatcher.compile(argument_types)
    (compiled,) = dispatcher.overloads.values()
    library, entry = compiled.library, compiled.fndesc.llvm_func_name

    # A numba that passed arguments in another way would otherwise corrupt memory.
    taken = [str(each.type) for each in library.get_function(entry).arguments]
    if taken != llvm_parameters(signature.kinds):
        raise TypeError("this numba passes arguments in a way that Formbook doesn't know.")
    module = library._final_module
    needs = [
        each.name
        for each in (*module.functions, *module.global_variables)
        if each.is_declaration and not each.name.startswith("llvm.")
    ]
    returns = str(types.unliteral(compiled.signature.return_type))
    return MachineCode(entry, returns, needs, library._get_compiled_object())


@cache
def _register_function(function: FunctionType) -> None:
    if function is not fetch_early:
        register_jitable(**_OPTIONS)(function)


def _register_method(name: str, example: FunctionType) -> None:
    """Our classes share one type, and so one signature for each method's name."""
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


def _checked_type(system: object, record: Record, names: set[str]) -> Any:
    """A new type for a user's system, whose methods are compiled afresh and with checks."""
    options = new_options()

    def type_of(value: object, kind: Kind) -> Any:
        if type(kind) is not Record:
            return _type_of(kind)
        own = type(f"FieldsOf{type(value).__name__}", (Fields, CheckedType), {})
        register_model(own)(_FieldsModel)
        for name in sorted(names):
            member = attribute_of(value, name)
            if isinstance(member, (FunctionType, property)):
                code = getattr(member, "fget", member)
                _overload(own, name, member, lambda _, code=code: code, options)  # type: ignore[misc]
        members = ((name, type_of(getattr(value, name), each)) for name, each in kind.members)
        return own(own.__name__, tuple(members))

    return type_of(system, record)


def _type_of(kind: Kind) -> Any:
    if type(kind) is signatures.Cells:
        cell = numba.from_dtype(kind.dtype)
        return Cells(types.UniTuple(cell, *kind.row) if kind.row else cell)
    if type(kind) is tuple:
        return types.BaseTuple.from_types([*map(_type_of, kind)])
    if type(kind) is not Record:
        return _SIMPLE_TYPES[kind]
    # A module that is loaded again has classes with the old names.
    label = f"{kind.cls.__module__}.{kind.cls.__qualname__}"
    if _classes.setdefault(label, kind.cls) is not kind.cls:
        label += str(id(kind.cls))
        _classes[label] = kind.cls
    return Fields(label, tuple((name, _type_of(member)) for name, member in kind.members))


class Cells(types.CPointer):
    """An array, as the address of its first number or row."""


class Fields(types.Type):
    """An object, as some of its attributes."""

    def __init__(self, label: str, members: tuple[tuple[str, Any], ...]) -> None:
        self.label, self.members = label, members
        digest = hashlib.sha256(repr((label, members)).encode()).hexdigest()
        super().__init__(f"Fields_{digest[:16]}")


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
