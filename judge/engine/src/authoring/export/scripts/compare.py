#!/usr/bin/env python3
"""Compares an output with the answer: compare.py INPUT ANSWER FEEDBACK [ARGUMENT...] < OUTPUT

It takes the arguments of the format's default validator, and these:

contains  The answer is somewhere in the output.
regex     The answer is a regular expression, which matches somewhere in the output.
lines     The lines are those of the answer, in any order.
trim      White space at both ends does not count.

The name of one of the FORMS puts both texts into that form first.
"""

import os
import re
import sys

NUMBER = re.compile(rb"[+-]?(\d*\.\d+|\d+\.?)([eE][+-]?\d+)?")


def spaced_lines(text):
    return [b" ".join(line.split()) for line in text.split(b"\n")]


FORMS = {
    "line_ends": lambda text: re.sub(rb"\r(?=\n|\Z)", b"", text[:-1] if text.endswith(b"\n") else text),
    "trimmed_lines": lambda text: b"\n".join(line.rstrip() for line in text.rstrip().split(b"\n")),
    "tokens_by_line": lambda text: b"\n".join(spaced_lines(text.rstrip())),
    "tokens_by_filled_line": lambda text: b"\n".join(filter(None, spaced_lines(text))),
    "sorted_lines": lambda text: b"\n".join(sorted(filter(None, spaced_lines(text)))),
    "sorted_tokens": lambda text: b"\n".join(sorted(text.split())),
    "sorted_letters": lambda text: bytes(sorted(b"".join(text.lower().split()))),
}


def tolerance(arguments, name):
    return float(arguments[arguments.index(name) + 1]) if name in arguments else None


def is_same_token(expected, found, absolute, relative):
    if expected == found:
        return True
    if (absolute is None and relative is None) or not (NUMBER.fullmatch(expected) and NUMBER.fullmatch(found)):
        return False
    allowed = max(absolute or 0, (relative or 0) * abs(float(expected)))
    return abs(float(found) - float(expected)) <= allowed


def lines(text):
    return sorted(line.rstrip() for line in text.split(b"\n") if line.rstrip())


def is_right(answer, output, arguments):
    for form in FORMS.keys() & arguments:
        answer = FORMS[form](answer)
        output = FORMS[form](output)
    ignores_case = "case_sensitive" not in arguments
    if ("contains" in arguments or "regex" in arguments) and answer.endswith(b"\n"):
        answer = answer[:-1]
    if "trim" in arguments:
        output = output.replace(b"\r\n", b"\n").strip()
    if "regex" in arguments:
        # In Python, a plain `$` would also match before a last line end.
        pattern = answer.decode(errors="replace")
        if "(?m" not in pattern:
            pattern = re.sub(r"(\\.|\[(?:\\.|[^]])*\])|\$", lambda found: found.group(1) or r"\Z", pattern)
        flags = re.ASCII | (re.IGNORECASE if ignores_case else 0)
        return re.search(pattern, output.decode(errors="replace"), flags) is not None
    if "trim" in arguments:
        answer = answer.strip()
    if ignores_case:
        answer = answer.lower()
        output = output.lower()
    if "contains" in arguments:
        return answer in output
    if "lines" in arguments:
        return lines(answer) == lines(output)
    if answer == output:
        return True
    if "space_change_sensitive" in arguments and re.split(rb"\S+", answer) != re.split(rb"\S+", output):
        return False
    absolute = tolerance(arguments, "float_absolute_tolerance")
    relative = tolerance(arguments, "float_relative_tolerance")
    expected = answer.split()
    found = output.split()
    return len(expected) == len(found) and all(
        is_same_token(one, other, absolute, relative) for one, other in zip(expected, found)
    )


def main():
    with open(sys.argv[2], "rb") as file:
        answer = file.read()
    if is_right(answer, sys.stdin.buffer.read(), sys.argv[4:]):
        sys.exit(42)
    with open(os.path.join(sys.argv[3], "judgemessage.txt"), "w") as file:
        print("the output does not match the answer", file=file)
    sys.exit(43)


main()
