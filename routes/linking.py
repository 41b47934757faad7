"""Compile each rule once, as a part of the kernel that calls it.

numba optimises every function together with all that it calls, and makes machine code of it,
although a rule never runs alone. In a deep tree of calls that repeats most of the work at each
level. Here a rule stays unoptimised until a kernel links it. This leans on numba's internals, so
versions that it was not tried with take numba's own, slower way.
"""

from typing import Any

import numba
from llvmlite import binding
from numba.core import codegen, compiler

_TRIED = ("0.68.",)


class _NoEnvironment:
    """Rules use no Python objects, so they need no environment."""

    def __init__(self, generator: Any) -> None:
        self._generator = generator

    def set_env(self, name: str, environment: Any) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        return getattr(self._generator, name)


class _Part(codegen.JITCodeLibrary):
    @property
    def codegen(self) -> Any:
        return _NoEnvironment(self._codegen)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    def _get_module_for_linking(self) -> Any:
        libraries = [self]
        for library in libraries:
            if isinstance(library, _Part):
                libraries += [
                    new for new in dict.fromkeys(library._linking_libraries) if new not in libraries
                ]
        whole = self._final_module.clone()
        # numba's own functions are dropped unless their callers are linked first.
        for library in sorted(libraries[1:], key=lambda library: not isinstance(library, _Part)):
            is_part = isinstance(library, _Part)
            module = library._final_module if is_part else library._get_module_for_linking()
            whole.link_in(module, preserve=True)
        for function in whole.functions:
            if not function.is_declaration and function.linkage == binding.Linkage.external:
                function.linkage = "linkonce_odr"
        return whole


class _PartCompiler(compiler.Compiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Part(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


RULE_OPTIONS = {"pipeline_class": _PartCompiler} if numba.__version__.startswith(_TRIED) else {}
