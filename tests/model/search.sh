#!/usr/bin/env bash
# usage: search.sh holds|fails MEMBERS[+witness] ROUNDS PLAYED CHANGES FLAW CLAIM
# Searches every state of succession.pml, and succeeds if the outcome is the one given. A claim
# that fails is followed by the steps that lead there. Exits with 77 if there is no Spin.
set -euo pipefail

expected=$1
witness=0
if [[ $2 == *+witness ]]; then witness=1; fi
settings=("-DMEMBERS=${2%+witness}" "-DWITNESS=$witness" "-DROUNDS=$3" "-DPLAYED=$4" "-DCHANGES=$5"
    "-DFLAW=$6" "-DCLAIM=$7")

if ! command -v spin >/dev/null; then
    echo 'skipped: the model needs Spin. Install the package "spin".'
    exit 77
fi

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cp "$(dirname "$0")/succession.pml" "$folder"
cd "$folder"

# A failure is found in less time than it takes to optimise the search.
optimisation=-O0
if [[ $expected == holds ]]; then optimisation=-O1; fi
spin "${settings[@]}" -a succession.pml
cc "$optimisation" -w -DSAFETY -DNOREDUCE -DSFH -DMEMLIM=3500 -o pan pan.c
./pan -n -w24 >report
cat report

if grep -q '^pan:1: assertion violated ((([0-9]*&[0-9]*)==0)' report; then
    spin "${settings[@]}" -t -T succession.pml | grep '^member [0-9]' || true
    outcome=fails
elif grep -q 'errors: 0$' report && ! grep -qE 'not completed|depth too small' report; then
    outcome=holds
else
    outcome='is undecided'
fi
echo "$7 $outcome, with the flaw $6."
[[ $outcome == "$expected" ]]
