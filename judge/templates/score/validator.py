"""Scores the output on standard input. It is run as `validator.py INPUT ANSWER FEEDBACK_FOLDER`."""

import sys
from pathlib import Path

numbers = [int(word) for word in Path(sys.argv[1]).read_text().split()[1:]]
heaps = sys.stdin.buffer.read().strip()
if len(heaps) != len(numbers) or heaps.strip(b"AB"):
    print(f"expected {len(numbers)} letters, each A or B", file=sys.stderr)
    sys.exit(43)
first = sum(number for number, heap in zip(numbers, heaps) if heap == ord("A"))
smaller, larger = sorted([first, sum(numbers) - first])
print(f"the sums are {smaller} and {larger}", file=sys.stderr)
Path(sys.argv[3], "score.txt").write_text(str(1000 * smaller / larger))
sys.exit(42)
