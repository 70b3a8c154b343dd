# shellcheck shell=bash
# The steps of building tests in C or C++. The judge defines `compile` and `link`, and calls the steps in this order.

objects=0
archive=.judge/sources.a
errors=.judge/errors
: >"$errors"
printf '!<arch>\n' >"$archive"

# Compiles the file $1 into the object $2, for linking with the driver, which has the only `main`. The cache keeps no
# build that has its own path in it.
compile_object() {
    compile "$1" -c -o "$2" -ffile-prefix-map="$PWD"=. "${@:3}" && objcopy --localize-symbol=main "$2"
}

# Cutting out tests leaves their helpers unused. A function that is not declared is left to the linker.
compile_tests() {
    local allowed=(-Wno-unused-function -Wno-unused-const-variable -Wno-unused-macros)
    if [[ $1 == *.c ]]; then
        allowed+=(-Wno-error=implicit-function-declaration)
    fi
    compile_object "$1" ".judge/programs/$1.o" "${allowed[@]}"
}

# The linker takes from an archive only what the tests need, so a file that they do not need does no harm.
add_source() {
    objects=$((objects + 1))
    if compile_object "$1" ".judge/$objects.o" 2>.judge/messages; then
        cat .judge/messages
        ar qs "$archive" ".judge/$objects.o"
        rm ".judge/$objects.o"
    else
        cat .judge/messages >>"$errors"
    fi
}

# Each name that the linker misses gets a place in the driver's `judge_missing`, and so costs only the tests that use
# it. The driver reads the names, and the errors of the files that may have been meant to define them.
link_tests() {
    local program=.judge/programs/$1 offset=0 name
    if ! link -o "$program" "$program.o" "$archive" -Wl,--no-demangle 2>.judge/unlinked; then
        sed -n "s/.*undefined reference to [\`']\(.*\)'\$/\1/p" .judge/unlinked | sort -u | head -n 1024 >.judge/names
        if [[ -s .judge/names && -s $errors && -z $(ar t "$archive") ]]; then
            cat "$errors" >&2
            return 1
        fi
        while read -r name; do
            printf '"%s" = judge_missing + %d;\n' "$name" "$offset"
            offset=$((offset + 4096))
        done <.judge/names >.judge/missing.ld
        { c++filt <.judge/names && echo && head -n 30 "$errors"; } >"$program.missing"
        link -o "$program" "$program.o" "$archive" .judge/missing.ld || return
    fi
    rm "$program.o"
}
