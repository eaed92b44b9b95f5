"""Usage: callee_copies.py FILE.ll

Rewrites clang's unoptimised IR in place, so that a struct argument is copied by the callee and not by each caller.

WebAssembly passes a struct as the address of a copy. Those copies are much of the module, and the optimiser must keep
them. A copy on entry means the same, is written once, and mostly turns into plain loads. The argument is still an
address, so JavaScript calls an export as before. All C that passes structs must go through this; libc passes none.
"""

import re
import sys

BY_VALUE = re.compile(r" byval\([^()]+\)")
PARAMETER = re.compile(r"byval\(([^()]+)\) align (\d+) (%[\w.]+)")
DEFINITION = re.compile(r"^define .*\nentry:\n", re.MULTILINE)
# Before version 15, LLVM's pointers have types.
TYPED_COPY = "@llvm.memcpy.p0i8.p0i8.i32"
OPAQUE_COPY = "@llvm.memcpy.p0.p0.i32"


def copy_on_entry(struct: str, align: str, name: str, typed: bool) -> str:
    own, byte, copy = (f"{struct}*", "i8*", TYPED_COPY) if typed else ("ptr", "ptr", OPAQUE_COPY)
    size = f"ptrtoint ({own} getelementptr ({struct}, {own} null, i32 1) to i32)"
    return (
        f"  {name} = alloca {struct}, align {align}\n"
        f"  {name}.to = bitcast {own} {name} to {byte}\n"
        f"  {name}.from = bitcast {own} {name}.given to {byte}\n"
        f"  call void {copy}({byte} align {align} {name}.to, {byte} align {align} {name}.from, i32 {size}, i1 false)\n"
    )


def rewrite(module: str) -> str:
    typed = "* noundef byval(" in module or "* byval(" in module

    def rewrite_definition(found: re.Match[str]) -> str:
        copies = [copy_on_entry(struct, align, name, typed) for struct, align, name in PARAMETER.findall(found[0])]
        return PARAMETER.sub(r"align \2 \3.given", found[0]) + "".join(copies)

    module = DEFINITION.sub(rewrite_definition, module)
    if missed := re.search(r"^define .* byval\(.*", module, re.MULTILINE):
        sys.exit(f"This clang writes a definition in a form that is not known: {missed[0]}")
    byte, copy = ("i8*", TYPED_COPY) if typed else ("ptr", OPAQUE_COPY)
    if copy in module and f"declare void {copy}(" not in module:
        module += f"declare void {copy}({byte}, {byte}, i32, i1)\n"
    return BY_VALUE.sub("", module)


if __name__ == "__main__":
    with open(sys.argv[1], "r+", encoding="utf-8") as file:
        rewritten = rewrite(file.read())
        file.seek(0)
        file.truncate()
        file.write(rewritten)
