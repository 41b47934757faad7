"""Compile each rule once, however deep the calls go.

Left alone, numba links all that a function calls into it, then optimizes the whole and makes
machine code of it, and does so again for each caller in turn. Only a kernel's machine code is ever
run, so here a rule stops at its own LLVM code, and the kernel gathers those that it needs.

This overrides private parts of numba. It is tried on a small case first, and where that fails,
numba links in its own way, which is only slower to compile.
"""

import functools
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import binding
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.extending import overload

# Compiled code allocates nothing, so it can do without reference counts: it then compiles and
# runs faster.
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_OVERRIDDEN = ("finalize", "_finalize_final_module", "_get_module_for_linking", "_ensure_finalized")


class _RuleLibrary(JITCodeLibrary):
    _final_module: Any
    _shared_module: Any

    def finalize(self) -> None:
        self.body = self._final_module
        # numba writes to a function's environment variable as soon as it is compiled.
        names = [each.name for each in self.body.global_variables if "NumbaEnv" in each.name]
        stub = "".join(f'@"{name}" = common global ptr null\n' for name in names)
        self._final_module = binding.parse_assembly(stub)
        self._final_module.triple = self.body.triple
        self._final_module.data_layout = self.body.data_layout
        self._finalize_final_module()

    def _get_module_for_linking(self) -> Any:
        self._ensure_finalized()
        if self._shared_module is None:
            needed = [self]
            for library in needed:
                if isinstance(library, _RuleLibrary):
                    called = dict.fromkeys(library._linking_libraries)
                    needed += [each for each in called if each not in needed]
            whole = self.body.clone()
            # numba's own functions go last: the linker takes only those that are called already.
            for library in sorted(needed[1:], key=lambda each: not isinstance(each, _RuleLibrary)):
                ours = isinstance(library, _RuleLibrary)
                whole.link_in(library.body if ours else library._get_module_for_linking(), True)
            for function in whole.functions:
                if not function.is_declaration and function.linkage == binding.Linkage.external:
                    function.linkage = "linkonce_odr"
            self._shared_module = whole
        return self._shared_module


class _OnceCompiler(Compiler):
    def links_once(self) -> bool:
        return True

    def compile_extra(self, function: Any) -> Any:
        if self.links_once():
            self.state.library = _RuleLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class _RuleCompiler(_OnceCompiler):
    def links_once(self) -> bool:
        return linking_works()


def register(
    name: Callable[..., Any], source: Callable[..., Any], compiler: type = _RuleCompiler
) -> None:
    """Let compiled code that calls `name` run `source`."""
    options = {**OPTIONS, "pipeline_class": compiler}
    overload(name, jit_options=options, strict=False)(lambda *args, **kwargs: source)


@functools.cache
def linking_works() -> bool:
    """Whether rules that call each other, and numba's own functions, give the right answer."""

    def inner(number: int) -> int:
        return max(number, 2) ** 2

    def outer(number: int) -> int:
        return inner(number) + 100 * inner(-number)

    if not all(hasattr(JITCodeLibrary, name) for name in _OVERRIDDEN):
        return False
    register(inner, inner, _OnceCompiler)
    register(outer, outer, _OnceCompiler)
    try:
        return bool(numba.njit(**OPTIONS)(lambda n: outer(n) - inner(n))(3) == outer(3) - inner(3))
    except Exception:
        return False
