# shellcheck shell=bash
# The steps that all builds of tests in C, C++ and Rust share.

has_failed=false
mkdir -p .judge/rewritten
cp -r .judge/rewritten/. .

# GCC gives an error again for each time that a macro repeats its argument.
without_repeats() {
    awk '/^[^ ]/ && !/: note: / { is_repeat = /: error: / && seen[$0]++ } !is_repeat' "$1"
}

# Runs a command that builds the tests in the file $1. Its errors are shown under a heading that names the file.
for_tests() {
    mkdir -p "$(dirname ".judge/programs/$1")"
    if ! "${@:2}" 2>.judge/messages; then
        printf 'In the tests of %s:\n' "$1"
        without_repeats .judge/messages
        has_failed=true
    fi
}

stop_after_failure() {
    if "$has_failed"; then
        exit 1
    fi
}
