"""Compile each rule once, however deep the calls go.

Left alone, numba links all that a function calls into it, then optimizes the whole and makes
machine code of it, and does so again for each caller in turn. Only a kernel's machine code is ever
run, so here a rule stops at its own LLVM code, and the kernel gathers those that it needs.
"""

from typing import Any

from llvmlite import binding
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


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


class RuleCompiler(Compiler):
    def compile_extra(self, function: Any) -> Any:
        # These are numba's private parts. Where they have changed, its usual way is only slower.
        if all(hasattr(JITCodeLibrary, name) for name in _OVERRIDDEN):
            self.state.library = _RuleLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


_OVERRIDDEN = ("finalize", "_finalize_final_module", "_get_module_for_linking", "_ensure_finalized")
