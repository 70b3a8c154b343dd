# shellcheck shell=bash
# The steps of building tests in Rust. The judge defines `compile`, and calls the steps.

: >.judge/warnings

# Compiles a library or a program of the package. No test can run without it.
build_crate() {
    if ! compile "$@" 2>.judge/messages; then
        explain_crates
        cat .judge/messages
        exit 1
    fi
    cat .judge/messages >>.judge/warnings
}

explain_crates() {
    if grep -qE '(unlinked|undeclared|missing|find) crate|missing a crate' .judge/messages; then
        echo 'note: only the standard library and the crates of the assignment are available; none is downloaded'
    fi
}

# Builds the program of tests whose crate starts at the file $1. One missing name in a `use` would cost every test, so
# the second try takes the files that import whole modules instead, and leaves the errors to the tests that use it.
build_tests() {
    local driver=.judge/libjudge_driver.rlib
    local command=(compile --test -o ".judge/programs/$1" --extern=judge_driver="$driver" "$@" -Aunused)
    if "${command[@]}" 2>.judge/first; then
        return
    elif [[ -d .judge/lenient ]] && grep -qE '^error\[E0(432|603)\]' .judge/first; then
        cp -r .judge/lenient/. .
        "${command[@]}"
    else
        cat .judge/first >&2
        return 1
    fi
}
