"""What both back ends teach Numba about whole rows: `a[i] = b`, `a.b = c` and `a[i] += b`.

Numba's own assignment needs its runtime, and its `+=` never compares the rows' lengths. These do
as NumPy does, and take any scratch space from the stack.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_cast, overload, register_jitable

_IN_PLACE = {
    getattr(operator, f"i{name}"): getattr(operator, f"__{name}__")
    for name in ("add", "sub", "mul", "and", "or", "xor")
}


def working_on_rows(
    context: Any, usual: Callable[..., Any], function: Any, signature: Any, **named: Any
) -> Any:
    """Return what a context's `get_function` does, but with our own code for whole rows."""
    key, kinds = getattr(function, "typing_key", function), signature.args
    if len(kinds) > 1 and _holds_numbers(kinds[0]) and _holds_numbers(kinds[-1]):
        if key is operator.setitem and not _holds_arrays(kinds[1]):
            return lambda builder, values, *_: _set_row(context, builder, kinds, values)
        if key in _IN_PLACE:
            return lambda builder, values, *_: _in_place(context, builder, kinds, values, key)
    return usual(function, signature, **named)


def _holds_numbers(kind: Any) -> bool:
    is_array = isinstance(kind, types.Array) and kind.ndim > 0
    return is_array and isinstance(kind.dtype, types.Number | types.Boolean)


def _holds_arrays(index: Any) -> bool:
    parts = index if isinstance(index, types.BaseTuple) else (index,)
    return any(isinstance(part, types.Array | types.List) for part in parts)


def _set_row(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    reading = context.typing_context.resolve_function_type(operator.getitem, kinds[:2], {})
    index = context.cast(builder, values[1], kinds[1], reading.args[1])
    row = context.get_function(operator.getitem, reading)(builder, (values[0], index))
    signature = types.none(reading.return_type, kinds[2])
    context.compile_internal(builder, _assign, signature, (row, values[2]))
    if context.enable_nrt:
        context.nrt.decref(builder, reading.return_type, row)
    return context.get_dummy_value()


def _in_place(context: Any, builder: Any, kinds: Any, values: Any, key: Any) -> Any:
    operation = _IN_PLACE[key]

    def update(target: Any, source: Any) -> Any:
        _update(target, source, operation)
        return target

    return context.compile_internal(builder, update, kinds[0](*kinds), values)


def _assign(target: Any, source: Any) -> None:
    _update(target, source, _second)


@register_jitable  # type: ignore[untyped-decorator]
def _second(first: Any, second: Any) -> Any:
    return second


@register_jitable  # type: ignore[untyped-decorator]
def _update(target: Any, source: Any, operation: Any) -> None:
    (low, high), (source_low, source_high) = _span(target), _span(source)
    is_same = (
        low == source_low and target.shape == source.shape and target.strides == source.strides
    )
    if low <= source_high and source_low <= high and not is_same:
        _update_from_a_copy(target, source, operation)
    else:
        _update_items(target, source, operation)


@register_jitable  # type: ignore[untyped-decorator]
def _span(array: Any) -> tuple[Any, Any]:
    """Return the lowest and the highest address of an array's items."""
    low = high = np.intp(array.ctypes.data)
    for axis in range(array.ndim):
        reach = (array.shape[axis] - 1) * array.strides[axis]
        low, high = low + min(reach, 0), high + max(reach, 0)
    return low, high


@register_jitable  # type: ignore[untyped-decorator]
def _update_from_a_copy(target: Any, source: Any, operation: Any) -> None:
    copy = _on_the_stack(source)
    _update_items(copy, source, _second)
    _update_items(target, copy, operation)


@intrinsic  # type: ignore[untyped-decorator]
def _on_the_stack(typing: Any, like: Any) -> Any:
    """Give a blank array of the same shape, which lasts until the caller returns."""
    kind = types.Array(like.dtype, like.ndim, "C")

    def allocate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        model = context.make_array(like)(context, builder, values[0])
        space = builder.alloca(context.get_data_type(kind.dtype), model.nitems)
        return _array_at(context, builder, kind, space, cgutils.unpack_tuple(builder, model.shape))

    return kind(like), allocate


def _array_at(context: Any, builder: Any, kind: Any, space: Any, shape: list[Any]) -> Any:
    strides = [cgutils.intp_t(context.get_abi_sizeof(space.type.pointee))]
    for length in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], length))
    array = context.make_array(kind)(context, builder)
    context.populate_array(
        array, data=space, shape=shape, strides=strides, itemsize=strides[-1], meminfo=None
    )
    return array._getvalue()


def _update_items(target: Any, source: Any, operation: Any) -> None:
    """Set each item of `target` to the operation's result for it and its item of `source`."""
    raise NotImplementedError


@overload(_update_items, strict=False)  # type: ignore[untyped-decorator]
def _compile_update_items(target: Any, source: Any, operation: Any) -> Any:
    def each_row_alike(target: Any, source: Any, operation: Any) -> None:
        for index in range(len(target)):
            _update_items(target[index], source, operation)

    def row_by_row(target: Any, source: Any, operation: Any) -> None:
        step = _step(target, source)
        for index in range(len(target)):
            _update_items(target[index], source[index * step], operation)

    def item_by_item(target: Any, source: Any, operation: Any) -> None:
        step = _step(target, source)
        for index in range(len(target)):
            target[index] = operation(target[index], source[index * step])

    if source.ndim != target.ndim:
        return each_row_alike if source.ndim < target.ndim else None
    return row_by_row if target.ndim > 1 else item_by_item


@register_jitable  # type: ignore[untyped-decorator]
def _step(target: Any, source: Any) -> int:
    """Return 1, or 0 if the source has one item that stands for all."""
    if len(source) != len(target) and len(source) != 1:
        raise ValueError("the two rows have different lengths")
    return 1 if len(source) == len(target) else 0


@lower_cast(types.NestedArray, types.Array)  # type: ignore[untyped-decorator]
def _field_as_array(context: Any, builder: Any, field: Any, array: Any, value: Any) -> Any:
    """Let one variable hold a record's field at one time, and a row of another at another."""
    return value


@lower_cast(types.NestedArray, types.NestedArray)  # type: ignore[untyped-decorator]
@lower_cast(types.Array, types.NestedArray)  # type: ignore[untyped-decorator]
@lower_cast(types.BaseTuple, types.NestedArray)  # type: ignore[untyped-decorator]
@lower_cast(types.Number, types.NestedArray)  # type: ignore[untyped-decorator]
@lower_cast(types.Boolean, types.NestedArray)  # type: ignore[untyped-decorator]
def _as_field(context: Any, builder: Any, kind: Any, field: Any, value: Any) -> Any:
    """Make a value into an array of a field's shape and type, which Numba then copies into it."""
    space = cgutils.alloca_once(builder, context.get_data_type(field.dtype), size=field.nitems)
    array = _array_at(context, builder, field, space, [*map(cgutils.intp_t, field.shape)])
    plain = types.unliteral(kind)
    value = context.cast(builder, value, kind, plain)
    context.compile_internal(builder, _fill, types.none(field, plain), (array, value))
    return array


def _fill(target: Any, source: Any) -> None:
    target[:] = source
