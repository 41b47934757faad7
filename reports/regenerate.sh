#!/usr/bin/env bash
# Plays the studies and writes the pages of this folder again. It resumes where it was stopped.
# Usage, from the top of a checkout: reports/regenerate.sh [RESULTS [PAGES [PERCENT]]]
# In full it takes about an hour and a quarter on two cores. To try it, give other folders and a PERCENT of 1.
set -euo pipefail
results=${1:-results/findings} pages=${2:-reports} percent=${3:-100}
mkdir -p "$results" "$pages"

study() { # NAME GAME PLAYERS GAMES COMMAND [FLAG...]
    local out="$results/$2-$1-$3" games=$(($4 * percent / 100)) fewest=130
    echo "$2: $1 with $3 players" >&2
    trunkline "$5" "$2" --players "$3" --games $((games > fewest ? games : fewest)) "${@:6}" \
        --out "$out" --json >"$out.part"
    mv "$out.part" "$out.json"
}

# 44,400 games of 1870, at 6 a second on each core, and 54,000 of Chicago Express, at 70.
study balance 1870 4 9000 balance --styles
study openings 1870 4 7200 openings
for players in 3 4 5; do
    study balance chicago-express "$players" 12000 balance --styles
    study openings chicago-express "$players" 6000 openings
done
for players in 3 5; do
    study balance 1870 "$players" 6000 balance --styles
    study openings 1870 "$players" 6000 openings
done
study errata 1870 4 4200 balance --styles --rules errata --seed 2
python -m benchmarks.findings "$results" >"$results/findings.md"
cp "$results/findings.md" "$pages/findings.md"

for question in balance openings; do
    trunkline report "$results/1870-$question-4" >/dev/null
    cp "$results/1870-$question-4/report.html" "$pages/$question.html"
done

trunkline simulate 1870 --games 1 --export "$results/records" >/dev/null
(cd "$results/records" && trunkline review game-000001.json --decisions --html review.html >/dev/null)
cp "$results/records/review.html" "$pages/review.html"
