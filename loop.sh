#!/usr/bin/env bash
# Run experiment after experiment, each with a fresh seed, until Ctrl-C.
# Arguments go to `fastbrain evolve`:  ./loop.sh --nodes 1M
set -u

KEEP_WHOLE=3 # This loop's older runs are thinned to the final brain, history and diagram.

fastbrain="$(dirname "$0")/.venv/bin/fastbrain"
[ -x "$fastbrain" ] || fastbrain=fastbrain
if ! command -v "$fastbrain" >/dev/null; then
    echo "Error: fastbrain is not installed; run 'make install' first" >&2
    exit 1
fi

for argument in "$@"; do
    case "$argument" in
    --seed | --seed=* | --out | --out=*)
        echo "Error: every run gets its own seed and folder, so loop.sh takes no ${argument%%=*}" >&2
        exit 2
        ;;
    -h | --help) exec "$fastbrain" evolve --help ;;
    esac
done

stop() {
    trap '' INT TERM HUP
    for job in $(jobs -p); do kill "$job" 2>/dev/null; done
    wait
    tail -n 1 "$notices" >&2
    exit 130
}

scratch=$(mktemp -d) || exit 1
result=$scratch/result notices=$scratch/notices
trap 'rm -rf "$scratch"' EXIT
: >"$notices"
trap stop INT TERM HUP

field() { sed -E "s/.*\"$1\": \"?([^\",}]*).*/\1/" "$result"; }

runs=()
while true; do
    # In the background, because bash puts off a trap until a command in the foreground has ended.
    "$fastbrain" evolve "$@" --json >"$result" 2>"$notices" &
    wait $!
    code=$?
    case $code in
    0) outcome="won $(field exam_found) of $(field exam_mazes) mazes" ;;
    3) outcome="unfinished" ;;
    *)
        tail -n 1 "$notices" >&2
        exit $code
        ;;
    esac
    picture=$(field run)/brain.png
    [ -e "$picture" ] && where="drawn in $picture" || where="saved in $(field run)"
    echo "seed $(field seed): $outcome after $(field generations) generations, $(field seconds) s, $where"
    grep -e "^No picture" -e "is kept as" "$notices" >&2

    runs+=("$(field run)")
    if [ ${#runs[@]} -gt $KEEP_WHOLE ]; then
        # In the background too, where Ctrl-C cannot reach Python as it starts and print a traceback.
        "$fastbrain" thin "${runs[0]}" &
        wait $!
        runs=("${runs[@]:1}")
    fi
done
