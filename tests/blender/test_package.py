"""The zip, and the add-on's copy of the C declarations."""

import ctypes
import re
import subprocess
import zipfile

import scenes
import sinew
from sinew import native


class Package(scenes.Case):
    def test_the_structs_and_constants_are_those_of_the_headers(self):
        checks = []
        for struct in vars(native).values():
            if isinstance(struct, type) and issubclass(struct, ctypes.Structure):
                # One that starts with its size may have gained members, which the library then leaves at zero.
                relation = ">=" if struct._fields_[0][0] == "size" else "=="
                checks.append(f"sizeof({struct.__name__}) {relation} {ctypes.sizeof(struct)}")
                checks += [
                    f"offsetof({struct.__name__}, {n}) == {getattr(struct, n).offset}" for n, _ in struct._fields_
                ]
        self.assertGreater(len(checks), 80)
        names = "JOINT SET PROCESSOR SETTING TARGET PARAMETER ENABLE DISABLE STAGE_BODY POLE_POINT POLE_ANGLE".split()
        checks += [f"SINEW_{name} == {getattr(native, name)}" for name in names]
        source = "#include <sinew/sinew.h>\n" + "".join(f'_Static_assert({check}, "{check}");\n' for check in checks)
        command = ["cc", "-fsyntax-only", "-xc", f"-I{scenes.ROOT}/include", "-"]
        result = subprocess.run(command, input=source, capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_the_functions_take_as_many_arguments_as_the_headers_say(self):
        headers = "".join(path.read_text() for path in (scenes.ROOT / "include/sinew").glob("*.h"))
        declared = dict(re.findall(r"SINEW_API [^;(]*\bsinew_(\w+)\(([^;]*)\);", headers))
        for name, (_, *arguments) in native._FUNCTIONS.items():
            self.assertEqual(declared[name].count(",") + 1, len(arguments), name)

    def test_each_platform_of_the_manifest_has_a_library_with_every_function(self):
        with zipfile.ZipFile(scenes.PROGRAM.parent / "sinew-blender.zip") as archive:
            manifest = archive.read("sinew/blender_manifest.toml").decode()
            self.assertIn('\nversion = "{}.{}.{}"'.format(*sinew.bl_info["version"]), manifest)
            platforms = re.findall(r'"((?:linux|windows|macos)-\w+)"', manifest)
            self.assertIn(native.library_path().parent.name, platforms)
            for platform in platforms:
                (name,) = (name for name in archive.namelist() if name.startswith(f"sinew/lib/{platform}/"))
                library = archive.read(name)
                for function in native._FUNCTIONS:
                    self.assertTrue(f"sinew_{function}\0".encode() in library, (platform, function))
                needed = {name.lower() for name in re.findall(rb"[\w-]+\.dll", library)}
                self.assertLessEqual(needed, {b"libsinew.dll", b"kernel32.dll", b"msvcrt.dll"})
