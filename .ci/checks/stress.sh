#!/bin/bash
# `keygrid stress` must catch a program that a judge accepted although it is wrong, and pass right ones.
set -euo pipefail
source .ci/lib.sh
need_shared_data
need_program g++ g++
need_program python3 python3
python=$(python3 -c 'import sys; print(sys.executable)')
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    cat report
    echo "stress: $1" >&2
    exit 1
}

# Prints the lines of write-up $1 from pattern $2 to pattern $3, without non-breaking spaces.
extract() {
    sed -e 's/\xc2\xa0/ /g' -e 's/\r$//' "$SHARED"/seeds/"$1"_*.txt | sed -n "/$2/,$3p"
}

extract 001 '^#include<iostream>' '$' >accepted.cpp
g++ -O2 -w accepted.cpp -o accepted
for seed in {1..10}; do
    code=0
    "$KEYGRID" stress --seed "$seed" --out found -- ./accepted >report || code=$?
    [[ $code == 1 ]] || fail "seed $seed missed the fault"
    cells=$(awk 'NF == 2 { cells += $1 * $2 } END { print cells }' found)
    ((cells <= 16)) || fail "seed $seed ended at $cells cells"
    [[ $(./accepted <found) != $("$python" "$SHARED/data/judge/boj9328/oracle.py" <found) ]] ||
        fail "the oracle agrees with the program on the input of seed $seed"
    echo "seed $seed: $(head -n 1 report)"
done

# Runs `keygrid stress` with the arguments after the first, which names the program.
passes() {
    "$KEYGRID" stress --seed 1 "${@:2}" >report || fail "$1 did not pass"
    echo "$1: $(head -n 1 report)"
}

extract 000 '^from sys import' '/print(ans)/' >first.py
extract 002 '^import sys' '/print(bfs/' >second.py
for program in first.py second.py; do
    passes "$program" --duration 3 -- "$python" "$program"
done

for oracle in "$SHARED"/data/judge/*/oracle.py; do
    rules=$(basename "$(dirname "$oracle")")
    # Two of the oracles take exponential time: in the explosives, and in the keys.
    case $rules in
    hdu2128) size=3x4 ;;
    hdu1429) size=5x5 ;;
    *) size=10x10 ;;
    esac
    passes "$rules" --rules "$rules" --size "$size" --duration 2 -- "$python" "$oracle"
done
