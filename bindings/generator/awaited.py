"""Turn a module of the blocking Python API into its twin in `android_ctl.aio`."""

import ast

# The methods that reach the native module, directly or through another.
AWAITED = {"request", "call", "stream", "count", "read_element", "read_view", "all", "close", "_found"}
# The modules that have a twin. The others are shared.
TWINS = {"_link", "_locator", "_operations"}
RENAMED = {"__enter__": "__aenter__", "__exit__": "__aexit__", "__iter__": "__aiter__"}
RENAMED |= {"Approver": "AsyncApprover", "Iterator": "AsyncIterator"}


class Awaiting(ast.NodeTransformer):
    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST:
        if node.level and node.module not in TWINS:
            node.level += 1
        for alias in node.names:
            alias.name = RENAMED.get(alias.name, alias.name)
        return node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Name(RENAMED.get(node.id, node.id))

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        return ast.Await(node) if isinstance(node.func, ast.Attribute) and node.func.attr in AWAITED else node

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        # A locator's base says what its assertions return.
        for base in node.bases:
            if isinstance(base, ast.Subscript):
                base.slice = ast.parse(f"Coroutine[Any, Any, {ast.unparse(base.slice)}]", mode="eval").body
        return self.generic_visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        self.generic_visit(node)
        if node.name not in RENAMED and not any(isinstance(inner, ast.Await) for inner in ast.walk(node)):
            return node
        return ast.AsyncFunctionDef(**{**vars(node), "name": RENAMED.get(node.name, node.name)})


def awaited(source: str) -> str:
    module: ast.Module = Awaiting().visit(ast.parse(source))
    last_import = max(at for at, node in enumerate(module.body) if isinstance(node, ast.ImportFrom))
    module.body[last_import:last_import] = ast.parse(
        "from collections.abc import Coroutine\nfrom typing import Any"
    ).body
    return ast.unparse(module)
