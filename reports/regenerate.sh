#!/usr/bin/env bash
# Plays the studies and writes the pages of this folder again. It resumes where it was stopped.
# Usage, from the top of a checkout: reports/regenerate.sh [RESULTS]
set -euo pipefail
results=${1:-results/findings}
mkdir -p "$results"

study() { # NAME GAME PLAYERS GAMES COMMAND [FLAG...]
    local out="$results/$2-$1-$3"
    trunkline "$5" "$2" --players "$3" --games "$4" "${@:6}" --out "$out" --json >"$out.part"
    mv "$out.part" "$out.json"
}

study balance 1870 4 7200 balance --styles
study openings 1870 4 4000 openings
for players in 3 5; do
    study balance 1870 "$players" 3240 balance --styles
    study openings 1870 "$players" 1500 openings
done
study solve 1870 4 20000 balance --solve price --seed 2
for players in 3 4 5; do
    study balance chicago-express "$players" 10800 balance --styles
    study openings chicago-express "$players" 8000 openings
done
study solve chicago-express 4 24000 balance --solve price --seed 2
python -m benchmarks.findings "$results" >reports/findings.md

for question in balance openings; do
    trunkline report "$results/1870-$question-4" >/dev/null
    cp "$results/1870-$question-4/report.html" "reports/$question.html"
done

trunkline simulate 1870 --games 1 --export "$results/records" >/dev/null
(cd "$results/records" && trunkline review game-000001.json --decisions --html review.html >/dev/null)
cp "$results/records/review.html" reports/review.html
