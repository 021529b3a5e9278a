"""What Numba and LLVM are told so that game code runs faster. None of it changes a result."""

import platform
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import binding
from numba.core import ir, types
from numba.core.compiler_machinery import FunctionPass, register_pass

# Each of LLVM's options with our value and its usual one. A game's loops are short, so to unroll or
# interleave those of unknown length only adds branches. And its choices are close to coin tosses,
# so a conditional move must not be turned back into a branch.
_OPTIONS = {"unroll-runtime": ("false", "true"), "force-vector-interleave": ("1", "0")}
if platform.machine().lower() in ("x86_64", "amd64"):
    _OPTIONS["x86-cmov-converter"] = ("false", "true")
_LIGHT_INLINING = 40  # the size up to which a call is inlined; LLVM's usual one is 250
_NEVER_WRITTEN = ("arg.rules", "arg.bot")


@contextmanager
def llvm_for_games() -> Iterator[None]:
    """Set LLVM's options for game code within this block.

    LLVM's options hold for the whole process, so they are set back afterwards.
    """
    for option, (ours, _) in _OPTIONS.items():
        binding.set_option("balance", f"-{option}={ours}")
    try:
        yield
    finally:
        for option, (_, usual) in _OPTIONS.items():
            binding.set_option("balance", f"-{option}={usual}")


def tidy(module: Any, codegen: Any) -> None:
    """Move variables from memory, where Numba keeps them all, to registers.

    That leaves the code a fraction of its size.
    """
    passes = binding.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.add_simplify_cfg_pass()
    passes.add_global_dead_code_eliminate_pass()
    passes.run(module, codegen._pass_builder())


def optimise(module: Any, codegen: Any, lightly: bool) -> None:
    if lightly:
        options = binding.create_pipeline_tuning_options(speed_level=1)
        options.loop_unrolling, options.inlining_threshold = False, _LIGHT_INLINING
        builder = binding.create_pass_builder(codegen._tm, options)
        passes = builder.getModulePassManager()
    else:
        passes, builder = codegen._module_pass_manager(slp_vectorize=True)
    passes.run(module, builder)


def mark_constant_arguments(module: Any) -> None:
    """Tell LLVM that the rules and the bot do not change during a kernel.

    Otherwise every write to a state would make the code read the rules again.
    """
    for function in module.functions:
        for argument in function.args:
            if argument.name in _NEVER_WRITTEN and argument.type.is_pointer:
                argument.add_attribute("noalias")


@register_pass(mutates_CFG=False, analysis_only=False)
class IndexFromTheFront(FunctionPass):  # type: ignore[misc]
    """A compiler pass that makes a fast kernel's indexes unsigned.

    Numba tests every signed index, to count a negative one from the back. A fast kernel computes
    none, so its indexes are taken as unsigned. Under bounds checks one would fail.
    """

    _name = "balance_index_from_the_front"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for step, signature in list(state.calltypes.items()):
            is_read = isinstance(step, ir.Expr) and step.op == "getitem"
            if (is_read or isinstance(step, ir.SetItem)) and signature:
                array, index, *value = signature.args
                if isinstance(array, types.Array):
                    del state.calltypes[step]
                    arguments = array, _unsigned(index), *value
                    state.calltypes[step] = signature.replace(args=arguments)
        return True


def _unsigned(index: Any) -> Any:
    if isinstance(index, types.BaseTuple):
        return types.BaseTuple.from_types([_unsigned(part) for part in index])
    return types.uintp if isinstance(index, types.Integer) else index
