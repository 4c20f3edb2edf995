"""Five operations that LLVM has on any processor, but that numba does not offer."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types, uint64
from numba.extending import intrinsic


@intrinsic  # type: ignore[untyped-decorator]
def choose(_context: Any, condition: Any, if_true: Any, if_false: Any) -> tuple[Any, Callable[..., Any]]:
    """A conditional expression that LLVM will not turn into a branch, which would often be mispredicted."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        choice = builder.select(*arguments)
        choice.set_metadata("unpredictable", builder.module.add_metadata([]))
        return choice

    return uint64(types.boolean, uint64, uint64), generate


@intrinsic  # type: ignore[untyped-decorator]
def high_product(_context: Any, left: Any, right: Any) -> tuple[Any, Callable[..., Any]]:
    """The upper 64 bits of a 128-bit product."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        wide = ir.IntType(128)
        product = builder.mul(*(builder.zext(argument, wide) for argument in arguments))
        return builder.trunc(builder.lshr(product, wide(64)), ir.IntType(64))

    return uint64(uint64, uint64), generate


@intrinsic  # type: ignore[untyped-decorator]
def leading_zeros(_context: Any, word: Any) -> tuple[Any, Callable[..., Any]]:
    """How many zero bits lie above the highest one. The word must not be zero."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctlz(arguments[0], ir.IntType(1)(1))

    return uint64(uint64), generate


@intrinsic  # type: ignore[untyped-decorator]
def seldom(_context: Any, condition: Any) -> tuple[Any, Callable[..., Any]]:
    """The condition, with a hint to lay out the code for when it is false."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        bit = ir.IntType(1)
        expect = builder.module.declare_intrinsic("llvm.expect", [bit], ir.FunctionType(bit, [bit, bit]))
        return builder.call(expect, [*arguments, bit(0)])

    return types.boolean(types.boolean), generate


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_context: Any, array: Any, index: Any) -> tuple[Any, Callable[..., Any]]:
    """Start fetching an element into the cache, without waiting for it."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        word = ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [address.type, word, word, word])
        function = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=shape)
        builder.call(function, [address, word(0), word(3), word(1)])

    return types.void(array, uint64), generate
