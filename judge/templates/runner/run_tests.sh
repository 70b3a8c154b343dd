#!/usr/bin/env bash
# Runs the student's program, and reports each test in TAP.

count=0

# check TITLE EXPECTED [ARGUMENT...]
check() {
    count=$((count + 1))
    if printed=$(timeout 5 python3 initials.py "${@:3}" 2>&1) && [[ $printed == "$2" ]]; then
        echo "ok $count - $1"
    else
        echo "not ok $count - $1"
        echo "expected $2, but it printed: $printed" | sed 's/^/# /'
    fi
}

check "one word" "J" Judge
check "several words" "TAP" Test Anything Protocol
check "small letters" "PNG" portable network graphics
echo "1..$count"
