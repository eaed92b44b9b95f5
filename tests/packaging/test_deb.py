"""The .deb, unpacked and used outside the checkout."""

import shutil
import sys
import unittest

from outside import BUILD, Outside, build_consumer, run


class Deb(Outside):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        run("cpack", "-G", "DEB", "--config", BUILD / "CPackConfig.cmake", "-B", cls.folder, cwd=cls.folder)
        (cls.package,) = cls.folder.glob("sinew_*.deb")
        run("dpkg-deb", "--extract", cls.package, cls.folder / "root")
        cls.prefix = cls.folder / "root/usr"

    def test_it_names_what_it_depends_on(self):
        self.assertIn("libc6", run("dpkg-deb", "--field", self.package, "Depends"))

    def test_its_command_walks(self):
        run(self.prefix / "bin/sinew", "walk", "-o", "walk.glb", cwd=self.folder)
        self.assertEqual((self.folder / "walk.glb").read_bytes()[:4], b"glTF")

    def test_a_project_builds_against_it(self):
        build_consumer(self.folder / "consumer", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        run(self.folder / "consumer/with_shared")


if __name__ == "__main__":
    if not shutil.which("dpkg-shlibdeps") or not (BUILD / "libsinew.so").exists():
        print("This needs the shared libraries, and Debian's dpkg-dev.")
        sys.exit(77)
    unittest.main()
