"""Usage: layouts.py OUTPUT [HEADER_FOLDER]

Writes the public structs for a front end: offsets on wasm32 when OUTPUT ends in .ts, and ctypes classes with the
enums' values when it ends in .py. ctypes lays a class out for whichever platform loads it."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

HEADERS = Path(__file__).resolve().parents[1] / "include/sinew"
NOTICE = "Written by scripts/layouts.py from include/sinew. Do not edit."
# Bytes on wasm32, which are also the alignment, and the name in ctypes.
SCALARS = {
    "bool": (1, "c_bool"),
    "char": (1, "c_char"),
    "int": (4, "c_int"),
    "unsigned": (4, "c_uint"),
    "size_t": (4, "c_size_t"),
    "float": (4, "c_float"),
    "double": (8, "c_double"),
    "pointer": (4, "c_void_p"),
    "text": (4, "c_char_p"),
} | {f"{sign}int{bits}_t": (bits // 8, f"c_{sign}int{bits}") for sign in ("", "u") for bits in (8, 16, 32, 64)}
# As members these are arrays in Python, so that they take and give tuples.
VECTORS = ("SinewVec3", "SinewPoint", "SinewQuat")
DECLARATOR = re.compile(r"(?P<stars>\**)(?P<name>\w+)(?:\[(?P<count>\w+)\])?")


class HeaderError(Exception):
    """A declaration whose layout this cannot be sure of."""


@dataclass(frozen=True)
class Member:
    name: str
    type: str  # a key of SCALARS, or a struct
    count: int  # 0 unless it is an array


class Api:
    """The declarations of the headers. A struct comes after those that it holds."""

    def __init__(self, folder: Path) -> None:
        text = "\n".join(path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.h")))
        text = re.sub(r"/\*.*?\*/|//[^\n]*", "", text, flags=re.DOTALL)
        self._macros = dict(re.findall(r"^#define (\w+) (\d+)\s*$", text, flags=re.MULTILINE))
        self._bodies = dict(re.findall(r"typedef struct (\w+) \{(.*?)\} \1;", text, flags=re.DOTALL))
        enums = dict(re.findall(r"typedef enum (\w+) \{(.*?)\}", text, flags=re.DOTALL))
        self._aliases = dict.fromkeys(enums, "int")
        self.constants: dict[str, int] = {}
        for body in enums.values():
            self._read_enum(body)
        self.structs: dict[str, list[Member]] = {}
        for name in self._bodies:
            self._read_struct(name)

    def _number(self, word: str) -> int:
        try:
            return int(self._macros.get(word, word), 0)
        except ValueError:
            raise HeaderError(f'"{word}" is not a plain number, or a macro for one') from None

    def _read_enum(self, body: str) -> None:
        value = -1
        for item in filter(str.strip, body.split(",")):
            name, _, given = map(str.strip, item.partition("="))
            value = self.constants[name] = self._number(given) if given else value + 1

    def _read_struct(self, name: str) -> None:
        if name not in self.structs:
            declarations = filter(str.strip, self._bodies[name].split(";"))
            self.structs[name] = [member for each in declarations for member in self._members(name, each)]

    def _members(self, struct: str, declaration: str) -> list[Member]:
        if callback := re.search(r"\(\*(\w+)\)\s*\(", declaration):
            return [Member(callback[1], "pointer", 0)]
        base, _, rest = " ".join(re.sub(r"\bconst\b", "", declaration).split()).partition(" ")
        members = []
        for declarator in re.sub(r"\* ", "*", rest).split(","):
            found = DECLARATOR.fullmatch(declarator.strip())
            kind = self._aliases.get(base, base)
            if found and found["stars"]:
                kind = "text" if (base, found["stars"]) == ("char", "*") else "pointer"
            if not found or (kind not in SCALARS and kind not in self._bodies):
                raise HeaderError(f'{struct}: the layout of "{" ".join(declaration.split())}" is not known')
            if kind in self._bodies:
                self._read_struct(kind)
            members.append(Member(found["name"], kind, self._number(found["count"] or "0")))
        return members


@dataclass(frozen=True)
class Layout:
    offsets: dict[str, int]
    size: int
    alignment: int


def aligned(offset: int, alignment: int) -> int:
    return -(-offset // alignment) * alignment


def wasm_layouts(api: Api) -> dict[str, Layout]:
    known = {name: Layout({}, size, size) for name, (size, _) in SCALARS.items()}
    for name, members in api.structs.items():
        offsets, end = {}, 0
        for member in members:
            offsets[member.name] = aligned(end, known[member.type].alignment)
            end = offsets[member.name] + known[member.type].size * max(member.count, 1)
        alignment = max(known[member.type].alignment for member in members)
        known[name] = Layout(offsets, aligned(end, alignment), alignment)
    return {name: known[name] for name in api.structs}


def typescript(api: Api) -> str:
    lines = [f"// {NOTICE}", "// Each member's offset on wasm32, and the struct's size as `bytes`."]
    layouts = wasm_layouts(api)
    for name, layout in layouts.items():
        if "bytes" in layout.offsets:
            raise HeaderError(f'{name}: a member called "bytes" would hide the size; rename it')
        constant = re.sub(r"(?<=.)(?=[A-Z])", "_", name.removeprefix("Sinew")).upper()
        members = [(re.sub(r"_(.)", lambda found: found[1].upper(), key), at) for key, at in layout.offsets.items()]
        listed = ", ".join(f"{key}: {at}" for key, at in [*members, ("bytes", layout.size)])
        lines.append(f"export const {constant} = {{ {listed} }} as const;")
    largest = max(layout.size for name, layout in layouts.items() if name != "SinewError")
    lines += ["/** Room for any of them but the error. */", f"export const MOST_BYTES = {aligned(largest, 8)};"]
    return "\n".join(lines) + "\n"


def ctypes_of(api: Api, member: Member) -> str:
    if member.type in VECTORS:
        parts = api.structs[member.type]
        single = f"{ctypes_of(api, parts[0])} * {len(parts)}"
    elif member.type in SCALARS:
        single = f"ctypes.{SCALARS[member.type][1]}"
    else:
        single = member.type.removeprefix("Sinew")
    return f"{single} * {member.count}" if member.count else single


def python(api: Api) -> str:
    lines = [f'"""{NOTICE}"""', "", "import ctypes", ""]
    lines += [f"{name.removeprefix('SINEW_')} = {value}" for name, value in api.constants.items()]
    for name, members in api.structs.items():
        lines += ["", "", f"class {name.removeprefix('Sinew')}(ctypes.Structure):", "    _fields_ = ["]
        lines += [f'        ("{member.name}", {ctypes_of(api, member)}),' for member in members]
        lines.append("    ]")
    return "\n".join(lines) + "\n"


def main(output: Path, folder: Path = HEADERS) -> None:
    try:
        text = {".ts": typescript, ".py": python}[output.suffix](Api(folder))
    except HeaderError as error:
        sys.exit(f"{folder}: {error}")
    if not output.is_file() or output.read_text() != text:
        output.write_text(text)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3) or not sys.argv[1].endswith((".ts", ".py")):
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
