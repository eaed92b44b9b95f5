"""What `make install` leaves, after it has been moved to a folder with a space in its name."""

import os
import re
import shlex
import sys
import unittest

from outside import BUILD, CONSUMER, PROBE, PROGRAM, Outside, build_consumer, run


class Installed(Outside):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        run("cmake", "--install", BUILD, "--prefix", cls.folder / "first")
        cls.prefix = (cls.folder / "first").rename(cls.folder / "moved here")
        cls.libraries = next(cls.prefix.rglob("libsinew.a")).parent
        cls.headers = sorted((cls.prefix / "include/sinew").glob("*.h"))
        cls.environment = os.environ | {
            "PKG_CONFIG_PATH": str(cls.libraries / "pkgconfig"),
            "LD_LIBRARY_PATH": str(cls.libraries),
        }

    def flags(self, *words):
        return shlex.split(run("pkg-config", "--cflags", "--libs", *words, env=self.environment))

    def test_the_shared_libraries_export_the_public_api_and_nothing_else(self):
        text = "".join(header.read_text() for header in self.headers)
        declared = re.findall(r"^SINEW_API [^(;]*?\b(sinew_\w+)\(", text, re.MULTILINE)
        exported = []
        for library in self.libraries.glob("*.so"):
            exported += [line.split()[-1] for line in run("nm", "-D", "--defined-only", library).splitlines()]
        self.assertIn("sinew_version", declared)
        self.assertCountEqual(exported, declared)

    def test_the_core_is_versioned_and_needs_only_libc(self):
        dynamic = run("readelf", "-d", self.libraries / "libsinew.so")
        self.assertRegex(dynamic, r"SONAME.*\[libsinew\.so\.\d+\]")
        self.assertLessEqual(set(re.findall(r"NEEDED.*\[lib(.*?)\.so", dynamic)), {"c", "m"})

    def test_each_header_compiles_alone_as_c_and_as_cpp(self):
        strict = ["-fsyntax-only", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-I", self.prefix / "include"]
        for header in self.headers:
            text = f"#include <sinew/{header.name}>\n"
            run("cc", "-std=c99", *strict, "-xc", "-", input=text)
            run("c++", "-std=c++11", *strict, "-xc++", "-", input=text)

    def test_pkg_config_serves_c_and_cpp(self):
        program = self.folder / "program"
        for command in (["cc", PROGRAM], ["c++", "-xc++", PROBE]):
            run(*command, "-o", program, *self.flags("sinew"))
            self.assertIn("libsinew.so", run("readelf", "-d", program))
            run(program, env=self.environment)

    def test_pkg_config_serves_the_file_library_shared_and_static(self):
        program = self.folder / "reader"
        static = [flag.replace("-lsinew-io", "-l:libsinew-io.a") for flag in self.flags("--static", "sinew-io")]
        static = ["-l:libsinew.a" if flag == "-lsinew" else flag for flag in static]
        for flags in (self.flags("sinew-io"), static):
            run("cc", CONSUMER / "reader.c", "-o", program, *flags)
            run(program, env=self.environment)

    def test_find_package_serves_every_library(self):
        build = self.folder / "consumer"
        build_consumer(build, f"-DCMAKE_PREFIX_PATH={self.prefix}")
        for program in ("with_static", "with_shared", "with_io"):
            run(build / program)

    def test_the_command_comes_with_its_manual_and_completion(self):
        self.assertIn(run("pkg-config", "--modversion", "sinew", env=self.environment).strip(),
                      run(self.prefix / "bin/sinew", "--version"))
        self.assertIn(".TH SINEW", (self.prefix / "share/man/man1/sinew.1").read_text().upper())
        self.assertIn("walk", (self.prefix / "share/bash-completion/completions/sinew").read_text())


if __name__ == "__main__":
    if sys.platform != "linux" or not (BUILD / "libsinew.so").exists():
        print("This needs the shared libraries, on Linux.")
        sys.exit(77)
    unittest.main()
