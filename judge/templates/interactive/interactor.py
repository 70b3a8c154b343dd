"""Talks with the submission on standard input and output. It is run as `interactor.py INPUT ANSWER FEEDBACK_FOLDER`."""

import sys
from pathlib import Path
from typing import NoReturn


def reject(reason: str) -> NoReturn:
    print(reason, file=sys.stderr)
    sys.exit(43)


def play(secret: int) -> None:
    for _ in range(30):
        try:
            guess = int(sys.stdin.buffer.readline())
        except ValueError:
            reject("expected a line with a guess")
        print("correct" if guess == secret else "higher" if guess < secret else "lower", flush=True)
        if guess == secret:
            return
    reject("30 guesses were not enough")


count, *secrets = map(int, Path(sys.argv[1]).read_text().split())
print(count, flush=True)
for number in secrets:
    play(number)
if sys.stdin.buffer.read().strip():
    reject("there is more output after the last guess")
sys.exit(42)
