#!/usr/bin/env python3
"""Prints extents by Python's own parser, for compare_parser.py. Usage: python.py FOLDER"""

import ast
import sys
import warnings
from pathlib import Path


def print_extents(module: ast.Module) -> None:
    """Those of compound statements and handlers."""
    for node in ast.walk(module):
        if not isinstance(node, (ast.stmt, ast.ExceptHandler)):
            continue
        if not hasattr(node, "body") and not isinstance(node, ast.Match):
            continue
        decorators = getattr(node, "decorator_list", [])
        top = decorators[0].lineno if decorators else node.lineno
        for named in sorted({top, node.lineno}):
            print(named, top, top, named, node.end_lineno)


def main(folder: str) -> None:
    warnings.simplefilter("ignore")
    for path in sorted(Path(folder).rglob("*.py")):
        if "site-packages" in path.relative_to(folder).parts:
            continue
        try:
            module = ast.parse(path.read_bytes())
        except (SyntaxError, ValueError):
            continue
        print(path)
        print_extents(module)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
