# shellcheck shell=bash
# Starts the program that has the first of the requested tests. The judge then asks again for those that are left.

requests=$(cat)
id=${requests#*$'\t'}
file=${id%%::*}
printf 'load\t%s::\n' "$file" >>"$JUDGE_REPORT"
exec ".judge/programs/$file" "$@" <<<"$requests"
