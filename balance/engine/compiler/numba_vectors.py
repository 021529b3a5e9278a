"""What both back ends teach Numba about `vectors`."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import lower_builtin, models, register_model, type_callable

from balance.engine.compiler import vectors

_INDEX = ir.IntType(32)


class VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any, length: int) -> None:
        self.element, self.length = element, length
        super().__init__(f"Vector({element}, {length})")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: VectorType) -> None:
        element = manager.lookup(kind.element).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, kind.length))


def _compiled(function: Any, result: Callable[..., Any], *arguments: Any) -> Callable[[Any], Any]:
    """Declare how a vector function is typed, and return the decorator for its compiled form.

    `result` gives the type of what `function` returns, from its arguments' types.
    """

    def fitting(*kinds: Any) -> Any:
        return result(*kinds) if all(map(isinstance, kinds, arguments)) else None

    def one(first: Any) -> Any:
        return fitting(first)

    def two(first: Any, second: Any) -> Any:
        return fitting(first, second)

    def three(first: Any, second: Any, third: Any) -> Any:
        return fitting(first, second, third)

    type_callable(function)(lambda context: (one, two, three)[len(arguments) - 1])
    return lower_builtin(function, *arguments)


def _row_type(array: Any, *_: Any) -> VectorType:
    return VectorType(array.dtype, array.shape[-1])


def _nothing(*_: Any) -> Any:
    return types.none


def _as_first(vector: VectorType, *_: Any) -> VectorType:
    return vector


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Return the address of the first argument's array, or of its row if the second is a number."""
    kinds = signature.args
    start = context.make_array(kinds[0])(context, builder, values[0]).data
    if len(kinds) > 1 and isinstance(kinds[1], types.Integer):
        row = context.cast(builder, values[1], kinds[1], types.intp)
        start = builder.gep(start, [builder.mul(row, row.type(kinds[0].shape[-1]))])
    return builder.bitcast(start, context.get_value_type(_row_type(kinds[0])).as_pointer())


@_compiled(vectors.load, _row_type, types.NestedArray)
@_compiled(vectors.load_row, _row_type, types.NestedArray, types.Integer)
def _load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(_address(context, builder, signature, values), align=1)


@_compiled(vectors.store, _nothing, types.NestedArray, VectorType)
@_compiled(vectors.store_row, _nothing, types.NestedArray, types.Integer, VectorType)
def _store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    builder.store(values[-1], _address(context, builder, signature, values), align=1)
    return context.get_dummy_value()


def _span_type(array: Any, *_: Any) -> VectorType:
    return VectorType(array.dtype, vectors.SPAN)


def _quad_type(array: Any, *_: Any) -> VectorType:
    return VectorType(array.dtype, vectors.QUAD)


def _part_address(context: Any, builder: Any, signature: Any, values: Any, part: Any) -> Any:
    kinds = signature.args
    first = context.make_array(kinds[0])(context, builder, values[0]).data
    start = builder.gep(first, [context.cast(builder, values[1], kinds[1], types.intp)])
    return builder.bitcast(start, context.get_value_type(part).as_pointer())


@_compiled(vectors.load_span, _span_type, types.Array, types.Integer)
@_compiled(vectors.load_quad, _quad_type, types.Array, types.Integer)
def _load_part(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    address = _part_address(context, builder, signature, values, signature.return_type)
    return builder.load(address, align=1)


@_compiled(vectors.store_span, _nothing, types.Array, types.Integer, VectorType)
def _store_span(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    address = _part_address(context, builder, signature, values, signature.args[2])
    builder.store(values[2], address, align=1)
    return context.get_dummy_value()


@_compiled(vectors.repeated, lambda _: VectorType(types.int16, vectors.SPAN), types.Integer)
def _repeated(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    number = context.cast(builder, values[0], signature.args[0], types.int16)
    return _everywhere(builder, context.get_value_type(signature.return_type), number)


def _both_vectors(context: Any, builder: Any, signature: Any, values: Any) -> tuple[Any, Any]:
    """Return two operands as vectors. If the second is one float, it stands at every place."""
    (first, second), (kind, second_kind) = values, signature.args
    if isinstance(second_kind, VectorType):
        return first, second
    number = context.cast(builder, second, second_kind, kind.element)
    return first, _everywhere(builder, first.type, number)


@_compiled(vectors.minimum, _as_first, VectorType, VectorType)
@_compiled(vectors.minimum, _as_first, VectorType, types.Float)
def _minimum(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    both = _both_vectors(context, builder, signature, values)
    compare = builder.fcmp_ordered if _has_floats(signature) else builder.icmp_signed
    return builder.select(compare("<", *both), *both)


@_compiled(vectors.maximum, _as_first, VectorType, VectorType)
@_compiled(vectors.maximum, _as_first, VectorType, types.Float)
def _maximum(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    both = _both_vectors(context, builder, signature, values)
    return builder.select(builder.fcmp_ordered(">", *both), *both)


def _gathered_type(array: Any, start: Any, offsets: VectorType) -> VectorType:
    return VectorType(array.dtype, offsets.length)


@_compiled(vectors.gather, _gathered_type, types.Array, types.Integer, VectorType)
def _gather(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kinds, offsets = signature.args, values[2]
    first = context.make_array(kinds[0])(context, builder, values[0]).data
    start = builder.gep(first, [context.cast(builder, values[1], kinds[1], types.intp)])
    result = context.get_value_type(signature.return_type)(None)
    for place in map(_INDEX, range(offsets.type.count)):
        offset = builder.extract_element(offsets, place)
        address = builder.gep(start, [context.cast(builder, offset, kinds[2].element, types.intp)])
        result = builder.insert_element(result, builder.load(address), place)
    return result


@_compiled(vectors.smallest, lambda kind: types.int64, VectorType)
def _smallest(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = values[0].type
    name = f"llvm.vector.reduce.smin.v{kind.count}{kind.element}"
    reduce = get_or_insert_function(builder.module, ir.FunctionType(kind.element, [kind]), name)
    return builder.sext(builder.call(reduce, values), ir.IntType(64))


@_compiled(vectors.places_below, lambda *_: types.int64, VectorType, VectorType)
def _places_below(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _as_word(builder, builder.icmp_signed("<", *values))


@_compiled(vectors.positive_places, lambda _: types.uint64, VectorType)
def _positive_places(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _as_word(builder, _is_positive(builder, signature, values[0]))


@_compiled(vectors.places_differing, lambda *_: types.uint64, VectorType, VectorType)
def _places_differing(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _as_word(builder, builder.icmp_unsigned("!=", *values))


@_compiled(vectors.as_floats, lambda kind: VectorType(types.float32, kind.length), VectorType)
@_compiled(vectors.as_doubles, lambda kind: VectorType(types.float64, kind.length), VectorType)
def _as_floats(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.sitofp(values[0], context.get_value_type(signature.return_type))


@_compiled(vectors.as_ints, lambda kind: VectorType(types.int32, kind.length), VectorType)
def _as_ints(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.fptosi(values[0], context.get_value_type(signature.return_type))


@_compiled(vectors.where_positive, _as_first, VectorType, VectorType)
def _where_positive(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    gate, vector = values
    return builder.select(_is_positive(builder, signature, gate), vector, vector.type(None))


@_compiled(vectors.total, lambda kind: types.float64, VectorType)
def _total(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    vector = values[0]
    while (half := vector.type.count // 2) > 0:
        low, high = (_picked(builder, vector, range(at, at + half)) for at in (0, half))
        vector = builder.fadd(low, high)
    return builder.fpext(builder.extract_element(vector, _INDEX(0)), ir.DoubleType())


@_compiled(operator.add, _as_first, VectorType, VectorType)
@_compiled(operator.add, _as_first, VectorType, types.Float)
def _add(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    both = _both_vectors(context, builder, signature, values)
    return builder.fadd(*both) if _has_floats(signature) else builder.add(*both)


@_compiled(operator.and_, _as_first, VectorType, VectorType)
def _mask(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.and_(*values)


@_compiled(operator.sub, _as_first, VectorType, VectorType)
@_compiled(operator.sub, _as_first, VectorType, types.Float)
def _subtract(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    both = _both_vectors(context, builder, signature, values)
    return builder.fsub(*both) if _has_floats(signature) else builder.sub(*both)


@_compiled(operator.mul, _as_first, VectorType, VectorType)
@_compiled(operator.mul, _as_first, VectorType, types.Float)
def _multiply(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.fmul(*_both_vectors(context, builder, signature, values))


def _word_address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    words = builder.bitcast(values[0], ir.IntType(64).as_pointer())
    return builder.gep(words, [context.cast(builder, values[1], signature.args[1], types.intp)])


@_compiled(vectors.word_at, lambda *_: types.uint64, types.Record, types.Integer)
def _word_at(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(_word_address(context, builder, signature, values))


def _four_words(*_: Any) -> VectorType:
    return VectorType(types.uint64, vectors.FOUR_WORDS)


@_compiled(vectors.words_at, _four_words, types.Record, types.Integer)
def _words_at(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = context.get_value_type(signature.return_type).as_pointer()
    address = builder.bitcast(_word_address(context, builder, signature, values), kind)
    return builder.load(address, align=1)


def _has_floats(signature: Any) -> bool:
    return isinstance(signature.args[0].element, types.Float)


def _as_word(builder: Any, truths: Any) -> Any:
    return builder.zext(builder.bitcast(truths, ir.IntType(truths.type.count)), ir.IntType(64))


def _is_positive(builder: Any, signature: Any, first: Any) -> Any:
    compare = builder.fcmp_ordered if _has_floats(signature) else builder.icmp_signed
    return compare(">", first, first.type(None))


def _everywhere(builder: Any, kind: Any, number: Any) -> Any:
    first = builder.insert_element(kind(None), number, _INDEX(0))
    return _picked(builder, first, [0] * kind.count)


def _picked(builder: Any, vector: Any, places: Any) -> Any:
    mask = ir.Constant(ir.VectorType(_INDEX, len(places)), list(places))
    return builder.shuffle_vector(vector, vector, mask)
