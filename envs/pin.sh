#!/bin/sh
# Writes the hash-pinned requirements again from pyproject.toml. Needs uv.
# run.txt stands alone; test.txt adds to it, and bench.txt to both.
set -eu
cd "$(dirname "$0")/.."
all=$(mktemp)
trap 'rm "$all"' EXIT

pin() { uv pip compile -q pyproject.toml --universal --python-version 3.11 --no-header --no-annotate "$@"; }
without() { sed -n 's/^\([a-z0-9-]*\)==.*/--no-emit-package=\1/p' "$@"; }

pin --all-extras --group build --group test --group bench -o "$all" $(printf -- '-c %s ' envs/*.txt)
pin -c "$all" --generate-hashes --extra slurm --group build -o envs/run.txt
pin -c "$all" --generate-hashes --all-extras --group test $(without envs/run.txt) -o envs/test.txt
pin -c "$all" --generate-hashes --group bench $(without envs/run.txt envs/test.txt) -o envs/bench.txt
