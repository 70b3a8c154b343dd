#!/usr/bin/env python3
"""Admits exactly the inputs that the package was exported with, which it knows by their SHA-256.

It knows nothing of the input's format, so replace it before you add a test.
"""

import hashlib
import sys

KNOWN = """
{{hashes}}
""".split()

if hashlib.sha256(sys.stdin.buffer.read()).hexdigest() in KNOWN:
    sys.exit(42)
print("this is none of the inputs that the package was exported with", file=sys.stderr)
sys.exit(43)
