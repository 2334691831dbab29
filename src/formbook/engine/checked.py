"""Compiles a user's system so that it either gives what Python would, or stops.

numba is not Python: its integers wrap, `log(0)` raises nothing, an unset variable is 0, and a list
that a function reads is frozen. So a user's function is compiled only if all that it does is on the
lists below, and each number that it makes is tested as it runs. While floats stay below 2⁵³ and
integers below 2³¹, no listed operation can overflow or drop a digit, and each error that Python
would raise leaves an infinity or a NaN, which fails the test.

Formbook's own formulas are tested for infinities and NaNs too, when a user's numbers feed them.
"""

import math
import operator
from collections.abc import Callable, Iterator
from functools import cache, partial
from types import FunctionType, ModuleType
from typing import Any

import numba
from numba.core import ir, types
from numba.core.analysis import compute_use_defs
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.ir_utils import build_definitions
from numba.core.untyped_passes import IRProcessing
from numba.extending import intrinsic, overload, register_jitable

from formbook.engine.foreign import is_constant, is_ours

_LARGEST_FLOAT, _LARGEST_INTEGER = 2.0**53, 2**31

_STATEMENTS = (ir.Assign, ir.Branch, ir.Jump, ir.Return)
_EXPRESSIONS = {
    *("binop", "inplace_binop", "unary", "call", "cast", "getattr", "getitem", "static_getitem"),
    *("build_tuple", "exhaust_iter", "getiter", "iternext", "pair_first", "pair_second"),
}
_TESTED_IN_OURS = ("binop", "inplace_binop", "call")
_OPERATORS = {None} | {
    getattr(operator, name)
    for names in ("add sub mul truediv floordiv mod pow neg pos", "lt le eq ne ge gt contains not_")
    for name in names.split()
}
_BUILTINS = (abs, bool, divmod, enumerate, float, int, len, max, min, slice, sum, zip)
_MATH = """acos acosh asin asinh atan atan2 atanh ceil copysign cos cosh e erf erfc exp expm1 fabs
    floor hypot isfinite isinf isnan log10 log1p log2 pi sin sinh sqrt tan tanh tau trunc"""


class UnsupportedError(Exception):
    """A user's function does something that compiled code may not do as Python does."""


class CheckedType:
    """Marks numba's type for a system whose methods are checked, and that holds only numbers."""


# These stand in for functions of which only some uses are safe.


@register_jitable
def _power(base: float, exponent: float) -> float:
    # In numba's integers, 2 ** -1 and 10 ** 64 are both 0.
    return math.pow(float(base), float(exponent))


@register_jitable
def _round(number: float) -> int:
    return round(number)


@register_jitable
def _log(number: float) -> float:
    return math.log(number)


def _range(*bounds: int) -> range:
    return range(*bounds)


@overload(_range, strict=False)
def _range_of_integers(*bounds: Any) -> Any:
    # numba would cut a float short, where Python raises.
    return _range if all(isinstance(bound, types.Integer) for bound in bounds) else None


_math = ModuleType("math")
vars(_math).update({name: getattr(math, name) for name in _MATH.split()}, log=_log, pow=_power)
_ALLOWED: list[tuple[object, object]] = [
    *((builtin, builtin) for builtin in _BUILTINS),
    *((getattr(math, name), getattr(_math, name)) for name in (*_MATH.split(), "log", "pow")),
    *((pow, _power), (round, _round), (range, _range), (math, _math)),
]


def new_options() -> dict[str, Any]:
    """numba's options for one system's functions. Nothing compiled with others is reused."""

    class Pipeline(CompilerBase):
        def define_pipelines(self) -> list[Any]:
            self.state.compile_helper = compile_helper
            passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
            passes.add_pass_after(_AddChecks, IRProcessing)
            passes.finalize()
            return [passes]

    options = {"pipeline_class": Pipeline, "error_model": "python", "forceinline": True}
    compile_helper = cache(partial(numba.njit, **options))
    return options


@register_pass(mutates_CFG=False, analysis_only=False)
class _AddChecks(FunctionPass):
    _name = "formbook_add_checks"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        code, function = state.func_ir, state.func_id.func
        trusted = is_ours(function)
        if not trusted:
            _refuse_unsupported(code, function)
        for block in code.blocks.values():
            block.body = [
                each
                for statement in block.body
                for each in _with_check(statement, block.scope, trusted, state.compile_helper)
            ]
        IRProcessing().run_pass(state)
        code._definitions = build_definitions(code.blocks)
        return True


def _refuse_unsupported(code: Any, function: FunctionType) -> None:
    for what in _unsupported(code, function):
        raise UnsupportedError(f"{function.__qualname__} uses {what}")


def _unsupported(code: Any, function: FunctionType) -> Iterator[str]:
    defaults = (*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values())
    if hasattr(function, "__wrapped__") or not is_constant(defaults):
        yield "a decorator, or a default that is no number"
    for name in _read_before_set(code.blocks):
        yield f"{name}, which may not have been set"
    for statement in (each for block in code.blocks.values() for each in block.body):
        value = statement.value if isinstance(statement, ir.Assign) else None
        if not isinstance(statement, _STATEMENTS) or isinstance(value, ir.Yield):
            yield f"the statement on line {statement.loc.line}"
        elif isinstance(value, (ir.Global, ir.FreeVar)):
            if not isinstance(value.value, FunctionType) and _allowed(value.value) is ir.UNDEFINED:
                yield value.name
        elif isinstance(value, ir.Expr) and (
            value.op not in _EXPRESSIONS or _operator_of(value) not in _OPERATORS
        ):
            yield f"an operation on line {statement.loc.line}"


def _read_before_set(blocks: dict[int, Any]) -> set[str]:
    """The variables that some path from the start reads before it sets them."""
    wanted, written = compute_use_defs(blocks)
    for _ in blocks:
        for label, block in reversed(blocks.items()):
            for target in block.terminator.get_targets():
                wanted[label] |= wanted[target] - written[label]
    return set(wanted[min(blocks)])


def _operator_of(value: Any) -> Any:
    """The operator that an expression applies, if it applies one."""
    kind = value.op if isinstance(value, ir.Expr) else None
    if kind == "inplace_binop":
        return value.immutable_fn
    return value.fn if kind in ("binop", "unary") else None


def _allowed(value: object) -> object:
    if is_constant(value):
        return value
    return next((safe for real, safe in _ALLOWED if real is value), ir.UNDEFINED)


def _with_check(
    statement: Any, scope: Any, trusted: bool, compile_helper: Callable[[FunctionType], object]
) -> Iterator[Any]:
    """A statement, made to use only checked functions, and then the test of what it made."""
    if not isinstance(statement, ir.Assign):
        yield statement
        return
    value, place = statement.value, statement.loc

    def call(function: Any, *arguments: Any) -> tuple[Any, Any]:
        name = scope.make_temp(place)
        found = ir.Assign(ir.Global("check", function, place), name, place)
        return found, ir.Expr.call(name, arguments, (), place)

    if isinstance(value, (ir.Global, ir.FreeVar)):
        if isinstance(value.value, FunctionType):
            value.value = compile_helper(value.value)
        elif not trusted:
            # numba refuses a stand-in that goes by a builtin's name.
            value.value, value.name = _allowed(value.value), f"checked_{value.name}"
    elif not trusted and _operator_of(value) is operator.pow:
        found, statement.value = call(_power, value.lhs, value.rhs)
        yield found
    yield statement
    if not trusted or (isinstance(value, ir.Expr) and value.op in _TESTED_IN_OURS):
        found, test = call(_check_finite if trusted else _check_small, statement.target)
        yield from (found, ir.Assign(test, scope.make_temp(place), place))


@intrinsic
def _check_finite(typing_context: Any, kind: Any) -> Any:
    return types.none(kind), partial(_test, math.inf, None)


@intrinsic
def _check_small(typing_context: Any, kind: Any) -> Any:
    if not _is_safe(types.unliteral(kind)):
        raise UnsupportedError("it uses a value that is not a number or a tuple")
    return types.none(kind), partial(_test, _LARGEST_FLOAT, _LARGEST_INTEGER)


def _is_safe(kind: Any) -> bool:
    """Whether a user's function may hold a value of this type. Above all, it may hold no array."""
    if isinstance(kind, types.BaseTuple):
        return all(_is_safe(types.unliteral(each)) for each in kind)
    if isinstance(kind, types.BoundFunction):
        return isinstance(kind.this, CheckedType)
    others = (types.Function, types.Dispatcher, types.NumberClass, types.Module, types.SliceType)
    loops = (types.RangeType, types.IteratorType, types.Pair)
    numbers = (types.float64, types.int64, types.boolean, types.none)
    return kind in numbers or isinstance(kind, (*others, *loops, types.Omitted, CheckedType))


def _test(
    float_limit: float, int_limit: int | None, context: Any, builder: Any, call: Any, values: Any
) -> Any:
    """Emit code that raises unless each number in a value is inside its limit."""
    pending = [(call.args[0], values[0])]
    for kind, value in pending:
        if isinstance(kind, types.BaseTuple):
            pending += [(each, builder.extract_value(value, n)) for n, each in enumerate(kind)]
        elif limit := {types.float64: float_limit, types.int64: int_limit}.get(
            types.unliteral(kind)
        ):
            compare = builder.fcmp_ordered if kind == types.float64 else builder.icmp_signed
            high, low = (
                compare("<", value, value.type(limit)),
                compare(">", value, value.type(-limit)),
            )
            with builder.if_then(builder.not_(builder.and_(high, low)), likely=False):
                context.call_conv.return_user_exc(builder, OverflowError, ("out of range",))
    return context.get_dummy_value()
