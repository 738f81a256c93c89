#!/usr/bin/env bash
# Runs benchmark suites, and prints for each the vendor's time over ours: above 1, ours is faster.
# Usage: scripts/benchmark.sh [--each] [--results=DIR] [SUITE...] [--flag=value...]
#   SUITE          A name from scripts/suites, or the path of a --problems file with a label column.
#                  By default, every suite that the profiler can run; on a CPU, those in cpu/.
#   --each         Also prints each problem.
#   --results=DIR  Gets a folder of CSV and JSON for each suite; by default build/benchmarks.
# Other flags go to the profiler. The exit status is 1 if a problem has no row or a row is not
# verified.
set -euo pipefail
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

each=0
results=$build/benchmarks
suites=()
flags=()

add_suite() {
  local path=$1
  [[ -f $path ]] || path=$root/scripts/suites/$1.csv
  [[ -f $path ]] || die "'$1' is neither a file nor a suite in $root/scripts/suites"
  suites+=("$path")
}

# Only those that a suite needs are named, since naming one loads its library.
vendors_for() {
  local convolution='(^|,)"?conv[23]d\b' vendors=()
  if ((on_gpu)); then
    if grep -qiE "$convolution" "$1"; then vendors+=(cudnn); fi
    if (($(grep -cviE "$convolution" "$1") > 1)); then vendors+=(cublas); fi
  else
    vendors=(blas)
  fi
  local IFS=,
  echo "${vendors[*]}"
}

add_runnable_suites() {
  local folder=$root/scripts/suites path reason
  ((on_gpu)) || folder+=/cpu
  for path in "$folder"/*.csv; do
    if reason=$("$profiler" --problems="$path" --mode=dry_run "${flags[@]}" 2>&1 >/dev/null); then
      suites+=("$path")
    else
      echo "skipping $(basename "$path" .csv): ${reason##*$'\n'}" >&2
    fi
  done
  ((${#suites[@]} > 0)) || die "the profiler can run none of the suites"
}

run_suite() {
  local name output status=0
  name=$(basename "$1" .csv)
  output=$results/$name/best
  # No file of an earlier run may stand in for one that this run fails to write.
  rm -f "$output".*.csv
  "$profiler" --problems="$1" --best --providers="cutlass,$(vendors_for "$1")" --columns=all \
    --output="$output" --json-output="$output.json" "${flags[@]}" >/dev/null || status=1
  suite=$name LC_ALL=C awk -v each="$each" -f "$root/scripts/lib/csv.awk" \
    -f "$root/scripts/lib/summary.awk" - "$output".*.csv <"$1" || status=1
  return "$status"
}

for argument in "$@"; do
  case $argument in
    --help) usage ;;
    --each) each=1 ;;
    --results=*) results=$(realpath -m "${argument#*=}") ;;
    -*) flags+=("$argument") ;;
    *) add_suite "$argument" ;;
  esac
done

need_profiler
shopt -s nullglob
# These would keep OpenBLAS from its best kernels and block sizes.
unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
on_gpu=0
if uses_gpu "${flags[@]}"; then on_gpu=1; fi
((${#suites[@]} > 0)) || add_runnable_suites

failed=0
for path in "${suites[@]}"; do run_suite "$path" || failed=1; done
exit "$failed"
