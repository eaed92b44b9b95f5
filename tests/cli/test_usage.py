"""Help, wrong usage, and the pages that are made from the program's tables."""

import json
import re
import subprocess
import unittest

from harness import SOURCE, Command


class Usage(Command):
    def commands(self):
        listing = self.sinew("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
        return [line.split()[0] for line in listing.splitlines()]

    def test_every_command_has_examples_and_is_in_the_manuals_with_its_options(self):
        manual = (SOURCE / "docs/sinew.1").read_text().replace("\\-", "-")
        page = (SOURCE / "docs/command.md").read_text()
        self.assertIn("walk", self.commands())
        for command in self.commands():
            text = self.sinew(command, "--help").stdout
            self.assertIn(f"sinew {command}", text.split("Examples:")[1])
            for word in [command, *re.findall(r"^  (--[\w-]+)", text, re.MULTILINE)]:
                self.assertTrue(word in manual, f"docs/sinew.1 lacks {word}")
                self.assertTrue(word in page, f"docs/command.md lacks {word}")

    def test_version(self):
        self.assertRegex(self.sinew("--version").stdout, r"^sinew \d+\.\d+\.\d+\n$")

    def test_wrong_usage_ends_with_2_and_the_cure(self):
        for words, part in [
            ([], "Usage"),
            (["wlak"], '"walk"'),
            (["walk"], "needs -o"),
            (["walk", "--sped", "1", "-o", "out.glb"], "did you mean --speed"),
            (["walk", "--speed", "-o", "out.glb"], "--speed needs a value"),
            (["walk", "--fps=30", "--fps", "60", "-o", "out.glb"], "twice"),
            (["walk", "a.glb", "--path", "0,0,0", "-1,0,0", "-o", "out.glb"], "in quotes"),
            (["bake", "-o", "out.glb"], "needs a SHOT.json"),
        ]:
            with self.subTest(words):
                self.refused(words, part, status=2)

    def test_bad_input_ends_with_1_and_the_cure(self):
        self.write("short.glb", b"glTF\2\0\0\0\0\1\0\0\x80\0\0\0JSON{")
        for words, part in [
            (["gone.glb"], "gone.glb: no such file"),
            (["short.glb"], "short.glb"),
            (["--speed", "nan"], "not a finite number"),
            (["--speed", "1,5"], "such as 1.5"),
            (["--speed", "-1"], "above 0"),
            (["--fps", "1e9"], "from 1 to 1000"),
            (["--path", "0,0,0"], "two points"),
            (["--path", "0,0,0 1,2"], "point 2"),
            (["--path", "0,0,0 0,nan,1"], "point 2"),
            (["--forward", "north"], "-Z"),
            (["--set", "speed"], "KEY=VALUE"),
        ]:
            with self.subTest(words):
                self.refused(["walk", *words, "-o", "out.glb"], part)

    def test_settings_of_one_type(self):
        (table,) = json.loads(self.sinew("settings", "offset", "--json").stdout)
        text = self.sinew("settings", "offset").stdout
        self.assertIn("joint", [setting["name"] for setting in table["settings"]])
        for setting in table["settings"]:
            self.assertIn(setting["meaning"], text)
        self.refused(["settings", "ofset"], '"offset"')

    def test_the_generated_pages_are_current(self):
        for name, words in [
            ("settings.md", ["--markdown"]),
            ("rig.schema.json", ["--schema", "rig"]),
            ("shot.schema.json", ["--schema", "shot"]),
        ]:
            current = (SOURCE / "docs" / name).read_text() == self.sinew("settings", *words).stdout
            self.assertTrue(current, f"docs/{name} is stale; run `cmake --build build --target reference`")

    def test_bash_completes_commands_and_options(self):
        script = self.sinew("completion", "bash").stdout
        for line, expected in [("sinew wa", "walk"), ("sinew walk --with", "--with-ground")]:
            ask = f'COMP_WORDS=({line}); COMP_CWORD={line.count(" ")}; _sinew; echo "${{COMPREPLY[*]}}"'
            self.assertEqual(subprocess.check_output(["bash", "-c", script + ask], text=True).strip(), expected)


if __name__ == "__main__":
    unittest.main()
