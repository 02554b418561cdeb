#!/usr/bin/env bash
# run.sh BUILD [SECONDS [PARSER...]]: corpora, logs and findings go to BUILD/fuzz.
set -euo pipefail
export fuzzer=$1/tests/fuzz/fuzz_parser results=$1/fuzz seconds=${2:-600}
names=("${@:3}")

while read -r name seed; do
    mkdir -p "$results/$name"
    cp "$seed" "$results/$name"
    (($# > 2)) || names+=("$name")
done < <("$fuzzer")

fuzz() {
    local verdict=clean
    PARSER=$1 "$fuzzer" -max_total_time="$seconds" -timeout=25 -max_len=8192 -print_final_stats=1 \
        -artifact_prefix="$results/$1-" "$results/$1" 2>"$results/$1.log" ||
        verdict="see $results/$1.log"
    echo "$1: $(sed -n 's/.*number_of_executed_units: //p' "$results/$1.log") runs, $verdict"
    [[ $verdict == clean ]]
}
export -f fuzz
# shellcheck disable=SC2016 # the inner shell expands it
printf '%s\n' "${names[@]}" | uniq | xargs -n 1 -P "$(nproc)" bash -c 'fuzz "$0"'
