"""The front ends' struct layouts, against what a compiler makes of the headers."""

import ctypes
import re
import runpy
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
# The add-on's platforms. All have 64-bit pointers, so ctypes lays a class out on each as it does here.
ADD_ON_TARGETS = ("x86_64-linux-gnu", "x86_64-windows-gnu", "arm64-apple-macos", "x86_64-apple-macos")


class Layouts(unittest.TestCase):
    def setUp(self):
        temporary = tempfile.TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name)
        self.headers = shutil.copytree(SOURCE / "include/sinew", self.folder / "sinew")

    def add_to_route(self, members):
        path = self.headers / "walker.h"
        path.write_text(path.read_text().replace("} SinewRoute;", members + "\n} SinewRoute;"))

    def generate(self, name):
        command = [sys.executable, SOURCE / "scripts/layouts.py", self.folder / name, self.headers]
        return subprocess.run(command, capture_output=True, text=True).stderr

    def assert_compiler_agrees(self, target, checks):
        self.assertGreater(len(checks), 200)
        source = "#include <sinew/sinew.h>\n#include <sinew/io.h>\n"
        source += "".join(f'_Static_assert({check}, "{check}");\n' for check in checks)
        command = ["clang", f"--target={target}", "-ffreestanding", "-fsyntax-only", "-xc", f"-I{self.folder}", "-"]
        result = subprocess.run(command, input=source, capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result.stderr)

    def assert_typescript_is_right(self):
        self.assertEqual(self.generate("structs.ts"), "")
        text, checks = (self.folder / "structs.ts").read_text(), []
        for constant, members in re.findall(r"const (\w+) = \{(.*)\}", text):
            struct = "Sinew" + constant.title().replace("_", "")
            for key, at in re.findall(r"(\w+): (\d+)", members):
                member = re.sub("(?=[A-Z])", "_", key).lower()
                found = f"sizeof({struct})" if key == "bytes" else f"offsetof({struct}, {member})"
                checks.append(f"{found} == {at}")
        self.assert_compiler_agrees("wasm32", checks)
        return text

    def assert_python_is_right(self):
        self.assertEqual(self.generate("structs.py"), "")
        module, checks = runpy.run_path(str(self.folder / "structs.py")), []
        for name, item in module.items():
            if isinstance(item, int):
                checks.append(f"SINEW_{name} == {item}")
            elif isinstance(item, type):
                checks.append(f"sizeof(Sinew{name}) == {ctypes.sizeof(item)}")
                for member, _ in item._fields_:
                    checks.append(f"offsetof(Sinew{name}, {member}) == {getattr(item, member).offset}")
                    checks.append(f"sizeof(((Sinew{name} *)0)->{member}) == {getattr(item, member).size}")
        for target in ADD_ON_TARGETS:
            self.assert_compiler_agrees(target, checks)
        return module

    def test_every_struct_lies_as_the_compiler_has_it(self):
        declared = sum(len(re.findall(r"struct \w+ \{", path.read_text())) for path in self.headers.iterdir())
        self.assertEqual(self.assert_typescript_is_right().count("as const"), declared)
        self.assertEqual(sum(isinstance(item, type) for item in self.assert_python_is_right().values()), declared)

    def test_new_members_reach_both(self):
        self.add_to_route("uint8_t lap; double lap_times[SINEW_MAX_LAYERS], *best; SinewEvent last; bool (*done)(int);")
        self.assertIn("lapTimes: ", self.assert_typescript_is_right())
        self.assertEqual(len(self.assert_python_is_right()["Route"]().lap_times), 4)

    def test_a_member_of_unknown_layout_is_named(self):
        self.add_to_route("unsigned flag : 1;")
        self.assertRegex(self.generate("structs.ts"), 'SinewRoute: .*"unsigned flag : 1"')
        self.assertFalse((self.folder / "structs.ts").exists())


if __name__ == "__main__":
    if not shutil.which("clang"):
        print("Skipped: it needs clang.")
        sys.exit(77)
    unittest.main()
