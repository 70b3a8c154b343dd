# shellcheck shell=bash
# Builds the programs that OSTEP's tests start. The judge sets the arrays `programs` and `flags` before these lines.
# shellcheck disable=SC2154

has_main() {
    grep -qE '(^|(int|void)[[:space:]]+)main[[:space:]]*\(' "$1"
}

# Lists the files below the folder $1 that have one of the endings $2.
files_in() {
    find "$1" -path ./tests -prune -o -type f -print | grep -E "\.($2)\$" | sort
}

compile() {
    local name=$1 endings='c|cc|cpp|cxx' compiler=gcc file
    local sources=() headers=()
    while read -r file; do
        if [[ ${file%.*} == "./$name" ]]; then
            sources=("$file")
            break
        elif ((${#programs[@]} == 1)) && has_main "$file"; then
            sources+=("$file")
        fi
    done < <(files_in . "$endings")
    if ((${#sources[@]} > 1)); then
        echo "error: each of ${sources[*]} has a main; call the right one $name.c" >&2
        return 1
    elif ((${#sources[@]} == 0)); then
        echo "error: the tests start ./$name, and there is no $name.c, no $name.cpp and no Makefile" >&2
        return 1
    fi
    while read -r file; do
        has_main "$file" || [[ $file == "${sources[0]}" ]] || sources+=("$file")
    done < <(files_in "${sources[0]%/*}" "$endings")
    while read -r file; do
        headers+=("-iquote${file%/*}")
    done < <(files_in . 'h|hpp')
    for file in "${sources[@]}"; do
        [[ $file == *.c ]] || compiler=g++
    done
    local command=("$compiler" -pthread "${headers[@]}" -o "$name")
    # The other sources may be drafts, or be included by the first.
    if ((${#sources[@]} == 1)) || ! "${command[@]}" "${sources[0]}" -lm "${flags[@]}" 2>/dev/null; then
        "${command[@]}" "${sources[@]}" -lm "${flags[@]}"
    fi
}

# Tries the default target, and then the program's own, since the first may not build it or may fail on something else.
run_make() {
    local name=$1
    if make --keep-going; then
        [[ -x $name ]] || make "$name" >/dev/null 2>&1 || compile "$name"
    else
        # A built-in rule would compile without the flags that have just made the build fail.
        [[ -x $name ]] || make --no-builtin-rules "$name" >/dev/null 2>&1
    fi
}

build() {
    local name=$1
    if [[ -f Makefile || -f makefile || -f GNUmakefile ]]; then
        [[ -x $name ]] || run_make "$name"
    elif [[ -s $name.c || -s $name.cpp ]]; then
        # A script of the same name beside it may be only a draft.
        compile "$name"
    elif [[ -f $name.py ]]; then
        # shellcheck disable=SC2016
        printf '#!/bin/sh\nexec python3 "$0.py" "$@"\n' >"$name" && chmod +x "$name"
    elif [[ -f $name.rs ]]; then
        rustc --edition=2021 -O -o "$name" "$name.rs"
    else
        compile "$name"
    fi
    [[ -f $name && -x $name ]]
}

# A program that is not built costs only its own tests, as long as another one is.
status=1
for name in "${programs[@]}"; do
    if build "$name"; then
        status=0
    else
        echo "error: ./$name was not built" >&2
    fi
done
((status == 0))
