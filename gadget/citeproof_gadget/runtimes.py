"""The two Python runtimes, pinned to npm packages. The browser checks every file against its hash."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Runtime:
    package: str
    files: dict[str, str]  # name: subresource integrity


BRYTHON = Runtime("brython@3.15.1", {"brython.min.js": "sha256-c7CCnDwF4igiWNc63/f+nkaHVAiJpeEQ7MdAvEAUwSo="})
PYODIDE = Runtime(
    "pyodide@314.0.8",
    {
        "pyodide.mjs": "sha256-G7jMFPlAWqp81OAMEu3QqFOd6cwCZhjW7lqWY/Nn3HA=",
        "pyodide.asm.mjs": "sha256-IlFLi+aYDiigLIsdY4fOjf5mb8Tt+NVHz/Xc4p/02XI=",
        "pyodide.asm.wasm": "sha256-4U1JzsqbSg4nTqkY86iY3i04gLblVzps/hoiZ+zHAyk=",
        "python_stdlib.zip": "sha256-K9M5ShRb+75bvJ2darkTaru5hsb+9sFCs6KWIieqXCg=",
        "pyodide-lock.json": "sha256-XcL8EZEIvBSMdFfchudnW1yH4cr9QgucNMHq73s2wBA=",
    },
)
RUNTIMES = (BRYTHON, PYODIDE)
# `citeproof precompile` makes this on the user's machine. It has no pinned hash, so only localhost may serve it.
PRECOMPILED = "python_stdlib.compiled.zip"
BYTECODE_MAGIC = b"+\x0e\r\n"  # of Pyodide's Python
