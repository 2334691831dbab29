"""Links compiled code into this process and calls it. That takes llvmlite, but not numba."""

import ctypes
import pickle
from collections.abc import Callable
from types import NoneType
from typing import Any, NamedTuple

from llvmlite import binding as llvm

from formbook.engine.signatures import Cells, Kind, flatten, leaves

# Each kind of number, as ctypes and as LLVM know it.
_NUMBERS: dict[Kind, tuple[Any, str]] = {
    bool: (ctypes.c_bool, "i8"),
    int: (ctypes.c_int64, "i64"),
    float: (ctypes.c_double, "double"),
}
_ADDRESS = (ctypes.c_void_p, "ptr")
_RETURNS = {"none": NoneType, "bool": bool, "int64": int, "float64": float}
# numba's status for a function that returned a value, or None.
_SUCCESS = (0, -2)

# Code is freed with its engine.
_engines: list[object] = []


class MachineCode(NamedTuple):
    """An object file with one function that we call, by numba's own convention.

    That is `status = entry(&result, &error, *arguments)`, with the arguments flattened.
    """

    entry: str
    # numba's name for the result's type.
    returns: str
    # What the code takes from the process, such as C's `erf`.
    needs: list[str]
    image: bytes


class _Error(ctypes.Structure):
    """How numba's record of an exception begins: a pickle of its class, arguments and place."""

    _fields_ = (("pickled", ctypes.c_void_p), ("size", ctypes.c_int32))


def processor() -> tuple[str, ...]:
    """What code must have been compiled for, to run here."""
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def llvm_parameters(kinds: tuple[Kind, ...]) -> list[str]:
    """The entry's parameters, as `link` will pass them."""
    return [name for _, name in _parameters(kinds)]


def _parameters(kinds: tuple[Kind, ...]) -> list[tuple[Any, str]]:
    own = (
        _ADDRESS if kind is NoneType or type(kind) is Cells else _NUMBERS[kind]
        for kind in leaves(kinds)
    )
    return [_ADDRESS, _ADDRESS, *own]


def link(code: MachineCode, kinds: tuple[Kind, ...]) -> Callable[..., Any]:
    """The code as a function of arguments of these kinds. It releases the GIL while it runs."""
    prototype = ctypes.CFUNCTYPE(ctypes.c_int32, *(each for each, _ in _parameters(kinds)))
    entry, returns = prototype(_address_of(code)), _RETURNS[code.returns]
    result_type = _NUMBERS.get(returns, _ADDRESS)[0]

    def call(*arguments: Any) -> Any:
        result, error = result_type(), ctypes.POINTER(_Error)()
        flat = [ctypes.byref(result), ctypes.byref(error)]
        flatten(kinds, arguments, flat)
        if entry(*flat) not in _SUCCESS:
            raise _exception(error)
        return None if returns is NoneType else result.value

    return call


def _address_of(code: MachineCode) -> int:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    llvm.check_jit_execution()
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    # LLVM would end the process over a symbol that it can't find.
    if missing := [name for name in code.needs if not llvm.address_of_symbol(name)]:
        raise LookupError(f"it needs {missing[0]}, which this process lacks.")
    engine.add_object_file(llvm.ObjectFileRef.from_data(code.image))
    engine.finalize_object()
    if not (address := int(engine.get_function_address(code.entry))):
        raise LookupError(f"its code has no {code.entry}.")
    _engines.append(engine)
    return address


def _exception(error: Any) -> Exception:
    cls = arguments = None
    if error:
        pickled = ctypes.string_at(error.contents.pickled, error.contents.size)
        cls, arguments, _ = pickle.loads(pickled)
    exception: Exception = (cls or RuntimeError)(*arguments or ())
    return exception
