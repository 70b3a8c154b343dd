"""Runs the input validators that a test calls for: input_checks.py [run=FOLDER [ARGUMENT...]]... < INPUT

Each folder has a script `run`, which accepts with the status 0 or 42. It gets the input on standard input, and also as
a file in place of the argument `{input}`. A bare `run=` runs nothing. If there is no `run=` at all, the arguments in
usual.json come first.
"""

import json
import os
import subprocess
import sys
import tempfile

HERE = os.path.dirname(os.path.abspath(__file__))


def commands():
    words = sys.argv[1:]
    if not any(word.startswith("run=") for word in words):
        with open(os.path.join(HERE, "usual.json"), encoding="utf-8") as file:
            words = json.load(file) + words
    found = []
    for word in words:
        if word.startswith("run=") and word != "run=":
            found.append(["sh", os.path.join(HERE, word[len("run="):], "run")])
        elif found:
            found[-1].append(word)
    return found


def is_valid(command, data):
    if "{input}" not in command:
        return subprocess.run(command, input=data).returncode in (0, 42)
    with tempfile.NamedTemporaryFile() as file:
        file.write(data)
        file.flush()
        return is_valid([file.name if word == "{input}" else word for word in command], data)


def main():
    data = sys.stdin.buffer.read()
    sys.exit(42 if all(is_valid(command, data) for command in commands()) else 43)


main()
