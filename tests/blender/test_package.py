"""The zip, and the add-on's copy of the C functions' declarations."""

import re
import zipfile

import scenes
import sinew
from sinew import native


class Package(scenes.Case):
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
