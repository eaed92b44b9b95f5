"""Run by Blender: installs the zip as a user would, and then runs the tests that are named, or all."""

import importlib
import os
import sys
import unittest
from pathlib import Path

import bpy
import numpy

# Blender 3.4's glTF importer uses a name that numpy dropped in 1.24, and gave another meaning in 2.
if numpy.__version__.startswith("1."):
    numpy.bool = bool
# Its BVH importer asks for a mode that Python 3.11 dropped.
if bpy.app.version < (3, 5):
    importlib.import_module("io_anim_bvh.import_bvh").open = lambda name, _mode: open(name)
sys.dont_write_bytecode = True
HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE))

bpy.ops.preferences.addon_install(filepath=str(Path(os.environ["SINEW_BUILD"]) / "sinew-blender.zip"))
bpy.ops.preferences.addon_enable(module="sinew")
print("Blender", bpy.app.version_string, file=sys.stderr)
names = sys.argv[sys.argv.index("--") + 1 :] or sorted(path.stem for path in HERE.glob("test_*.py"))
result = unittest.TextTestRunner(verbosity=2).run(unittest.defaultTestLoader.loadTestsFromNames(names))
if not result.wasSuccessful():
    raise RuntimeError("the tests failed")
