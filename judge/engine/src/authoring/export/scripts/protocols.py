"""Reads what the checker, interactor or manager of another judge has decided."""

import os
import re
from collections import namedtuple

Outcome = namedtuple("Outcome", "status printed errors")
Decision = namedtuple("Decision", "is_accepted message score share", defaults=[None, None])

# Python, Java and Node exit with 1 when they crash, as a checker does when it rejects.
CRASH = re.compile(r'^(Traceback \(most recent call last\)|Exception in thread "|Node\.js v\d)', re.MULTILINE)


class Failure(Exception):
    """The program has not ended in a way that its protocol has."""


def expect(condition):
    if not condition:
        raise Failure


def with_share(share, message):
    return Decision(share != 0, message, share=share)


def first_number(text):
    return float(text.split()[0])


def take_text(folder, name):
    path = os.path.join(folder, name)
    if not os.path.exists(path):
        return None
    with open(path, errors="replace") as file:
        text = file.read()
    os.remove(path)
    return text


def icpc(outcome, test):
    expect(outcome.status in (42, 43))
    has_message = os.path.exists(os.path.join(test.feedback, "judgemessage.txt"))
    message = "" if has_message else outcome.errors
    if os.path.exists(os.path.join(test.feedback, "nextpass.in")):
        return Decision(outcome.status == 42, message)
    texts = [take_text(test.feedback, name) for name in ("score.txt", "score_multiplier.txt")]
    return Decision(outcome.status == 42, message, *(None if text is None else float(text) for text in texts))


def testlib(outcome, test):
    words = outcome.errors or outcome.printed
    if outcome.status == 7:
        points = re.findall(r"^points (\S+)", words, re.MULTILINE) or re.findall(r"points (-?[\d.]+)", words)
        return Decision(float(points[-1]) != 0, words, score=float(points[-1]))
    expect(outcome.status == 0 or (outcome.status in (1, 2, 4, 8) and not CRASH.search(words)))
    return Decision(outcome.status == 0, words)


def cms(outcome, test):
    expect(outcome.status == 0)
    return with_share(first_number(outcome.printed), outcome.errors)


def percent(outcome, test):
    expect(outcome.status == 0)
    return with_share(first_number(outcome.printed) / 100, outcome.errors)


def score_file(outcome, test):
    expect(outcome.status == 0)
    points = first_number(take_text(test.scratch, "score") or "")
    return Decision(points > 0, take_text(test.scratch, "message"), score=points)


def status(outcome, test):
    expect(outcome.status >= 0)
    return Decision(outcome.status == 0, f"{outcome.errors}\n{outcome.printed}".strip())


def zero_or_one(outcome, test):
    expect(outcome.status in (0, 1))
    return status(outcome, test)


def coci(outcome, test):
    if outcome.status == 7:
        part, whole = re.findall(r"^partial (\d+)/(\d+)$", outcome.errors, re.MULTILINE)[0]
        return with_share(int(part) / int(whole), outcome.printed)
    expect(outcome.status in (0, 1, 2))
    return status(outcome, test)


def hydro(outcome, test):
    words = outcome.errors
    expect(outcome.status >= 0 and not words.startswith("FAIL") and (outcome.status == 0 or words))
    found = re.match(r"(?:points |partially correct \()([\d.]+)", words)
    if not found:
        return Decision(words == "ok" or words.startswith("ok "), words)
    part = float(found.group(1))
    return with_share(part / 100 if part > 1 else part, words)


def output(outcome, test):
    """A manager leaves the decision to the checker."""
    expect(outcome.status == 0)
    return Decision(True, "")


PROTOCOLS = {
    read.__name__: read for read in (icpc, testlib, cms, percent, score_file, status, zero_or_one, coci, hydro, output)
}
