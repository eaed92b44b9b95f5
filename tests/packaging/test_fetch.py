"""FetchContent from a git URL."""

import shutil
import unittest

from outside import SOURCE, Outside, build_consumer, files_in, run


class Fetched(Outside):
    def test_it_builds_the_core_alone_and_installs_nothing(self):
        repository, build, prefix = (self.folder / name for name in ("sinew", "build", "prefix"))
        # A copy, so that what is tested is the working tree, with or without a history.
        for part in ("cmake", "include", "src"):
            shutil.copytree(SOURCE / part, repository / part)
        shutil.copy(SOURCE / "CMakeLists.txt", repository)
        git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test", "-c", "commit.gpgsign=false"]
        run(*git, "init", "--initial-branch=main")
        run(*git, "add", ".")
        run(*git, "commit", "-m", "Copy")

        build_consumer(build, f"-DREPOSITORY={repository.as_uri()}", "-DSINEW_MOST_LANES=4")
        run(build / "with_static")
        built = build / "_deps/sinew-build"
        self.assertEqual([path.name for path in built.glob("*sinew*")], ["libsinew.a"])
        self.assertNotRegex((build / "CMakeCache.txt").read_text(), "(?i)jansson|embree|CMAKE_CXX_COMPILER:")
        run("cmake", "--install", build, "--prefix", prefix)
        self.assertEqual(files_in(prefix), ["bin/with_static"])


if __name__ == "__main__":
    unittest.main()
