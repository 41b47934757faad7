#!/usr/bin/env bash
# Writes the sample reports again. Usage: reports/regenerate.sh [GAMES [FOLDER]]
set -euo pipefail
games=${1:-12000}
folder=${2:-$(dirname "$0")}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$folder"

trunkline balance 1870 --styles --games "$games" --out "$scratch/balance"
trunkline openings 1870 --games $((games * 2 / 5)) --out "$scratch/openings"
for question in balance openings; do
    trunkline report "$scratch/$question" >/dev/null
    cp "$scratch/$question/report.html" "$folder/$question.html"
done

trunkline simulate 1870 --games 1 --export "$scratch/records" >/dev/null
(cd "$scratch/records" && trunkline review game-000001.json --html review.html)
cp "$scratch/records/review.html" "$folder/review.html"
