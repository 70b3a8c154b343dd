"""Runs programs of other protocols as one output validator of the package format.

    adapter.py INPUT ANSWER FEEDBACK [report=...] [points=...] [ARGUMENT...]

steps.json lists the programs, which run in order until one rejects. An interactor or a manager comes first and talks
with the submission, and what it leaves as its output is what the others check.

report=FILE,A,B  The last program's score times A, or its share of the points times B, is written to FILE.
report=full,A,B  The output is rejected if that number is below 1.
report=nothing   Any score is left out.
points=N         A program that asks what the test is worth is told N.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading

from protocols import PROTOCOLS, Failure, Outcome

ACCEPTED = 42
REJECTED = 43
HERE = os.path.dirname(os.path.abspath(__file__))
# A share that is this near to 1 differs from it only by rounding.
SLACK = 1e-9
# BAPCtools adds these when it checks an answer. A checker of another protocol would take them for paths.
STRICT_FLAGS = ("case_sensitive", "space_change_sensitive")


class Test:
    def __init__(self, words, scratch):
        self.input, self.answer, self.feedback = (os.path.abspath(path) for path in words[:3])
        self.arguments = words[3:]
        self.report = self.take_argument("report=", "nothing")
        self.points = self.take_argument("points=", "0")
        self.scratch = os.path.abspath(scratch)
        self.output = self.path("user_out")
        # Some checkers look for their files in the working folder.
        for name, target in [("input", self.input), ("input.txt", self.input), ("answer", self.answer)]:
            os.symlink(target, self.path(name))

    def take_argument(self, prefix, usual):
        for index, word in enumerate(self.arguments):
            if word.startswith(prefix):
                return self.arguments.pop(index)[len(prefix):]
        return usual

    def path(self, name):
        return os.path.join(self.scratch, name)

    def fill(self, word):
        values = {
            "{input}": self.input,
            "{output}": self.output,
            "{answer}": self.answer,
            "{feedback}": self.feedback + os.sep,
            "{points}": self.points,
            "{score}": self.path("score"),
            "{message}": self.path("message"),
        }
        return values.get(word, word)


def copy_pipe(source, target):
    try:
        while data := os.read(source, 1 << 16):
            while data:
                data = data[os.write(target, data):]
    except BrokenPipeError:
        pass


def run_manager(command, test):
    """A manager reads the input, and talks with the submission through two named pipes."""
    to_manager = test.path("to-manager")
    from_manager = test.path("from-manager")
    os.mkfifo(to_manager)
    os.mkfifo(from_manager)

    def forward_output():
        with open(to_manager, "wb", buffering=0) as pipe:
            copy_pipe(0, pipe.fileno())

    def forward_input():
        with open(from_manager, "rb", buffering=0) as pipe:
            copy_pipe(pipe.fileno(), 1)

    threading.Thread(target=forward_output, daemon=True).start()
    sender = threading.Thread(target=forward_input, daemon=True)
    sender.start()
    command = command + [to_manager, from_manager]
    with open(test.input, "rb") as source:
        done = subprocess.run(command, stdin=source, capture_output=True, restore_signals=False, cwd=test.scratch)
    # The manager's last message may still be on its way.
    sender.join(1)
    with open(test.output, "wb") as output:
        output.write(done.stdout)
    return done


def run(step, test):
    command = ["sh", os.path.join(HERE, step["folder"], "run"), *map(test.fill, step["arguments"])]
    if step["takes_test_arguments"]:
        command += [word for word in test.arguments if step["protocol"] == "icpc" or word not in STRICT_FLAGS]
    folder = None if step["protocol"] == "icpc" else test.scratch
    if step["role"] == "manager":
        done = run_manager(command, test)
    elif step["role"] == "interactor":
        # SIGPIPE stays ignored, so that a submission which has ended does not kill it.
        done = subprocess.run(command, stderr=subprocess.PIPE, restore_signals=False, cwd=folder)
    else:
        with open(test.output, "rb") as output:
            done = subprocess.run(command, stdin=output, capture_output=True, cwd=folder)
    printed = (done.stdout or b"").decode(errors="replace")
    return Outcome(done.returncode, printed.strip(), done.stderr.decode(errors="replace").strip())


def report(test, decision):
    if test.report == "nothing" or (decision.score is None and decision.share is None):
        return ACCEPTED
    name, per_score, per_share = test.report.split(",")
    number = decision.share * float(per_share) if decision.score is None else decision.score * float(per_score)
    if name == "full":
        return ACCEPTED if number > 1 - SLACK else REJECTED
    if name == "score_multiplier.txt" and abs(number - 1) < SLACK:
        number = 1
    with open(os.path.join(test.feedback, name), "w") as file:
        print(number, file=file)
    return ACCEPTED


def judge(steps, test):
    with open(test.output, "wb") as output:
        if steps[0]["role"] == "validator":
            output.write(sys.stdin.buffer.read())
    for step in steps:
        outcome = run(step, test)
        try:
            decision = PROTOCOLS[step["protocol"]](outcome, test)
        except (Failure, ValueError, IndexError, OSError, ZeroDivisionError):
            sys.exit(f"{step['folder']} exited with status {outcome.status} and no decision\n{outcome.errors}")
        if decision.message:
            with open(os.path.join(test.feedback, "judgemessage.txt"), "a", encoding="utf-8") as file:
                print(decision.message[-4096:], file=file)
        if not decision.is_accepted:
            return REJECTED
    return report(test, decision)


def main():
    with open(os.path.join(HERE, "steps.json"), encoding="utf-8") as file:
        steps = json.load(file)
    # The folder of feedback is the only one that a validator can be sure to write in.
    with tempfile.TemporaryDirectory(dir=sys.argv[3]) as scratch:
        status = judge(steps, Test(sys.argv[1:], scratch))
    sys.exit(status)


main()
