#!/usr/bin/env bash
# Times the profiler itself.
# Usage: scripts/turnaround.sh compile|sweep [--flag=value...]
#   compile  The seconds that each of 8 bf16 kernels takes to compile for an H100, alone and with an
#            empty cache. It needs the CUDA Toolkit, but no GPU.
#   sweep    The seconds that those kernels take over 64 sizes, 512 rows on a GPU, with a warm cache.
# Other flags go to the profiler.
set -euo pipefail
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

kernel_count=8
problem=(--operation=Gemm --A=bf16 --B=bf16 "${@:2}")

# Runs a command, and prints how long it took.
seconds() {
  local start=${EPOCHREALTIME/[.,]/} elapsed
  "$@" >/dev/null || return
  elapsed=$((${EPOCHREALTIME/[.,]/} - start))
  printf '%d.%02d' $((elapsed / 1000000)) $((elapsed / 10000 % 100))
}

# The first kernels that run by default.
list_kernels() {
  "$profiler" "${problem[@]}" --mode=enumerate "$@" | grep -oE '\b(cutlass|cpu)\w+' |
    awk -v limit="$kernel_count" '!seen[$0]++ && ++count <= limit'
}

time_compilation() {
  local kernels kernel elapsed
  kernels=$(list_kernels --compute-capability=90)
  for kernel in $kernels; do
    elapsed=$(XDG_CACHE_HOME=$scratch/$kernel seconds "$profiler" "${problem[@]}" \
      --mode=precompile --compute-capability=90 --kernels="$kernel")
    echo "$elapsed s  $kernel"
  done
}

time_sweep() {
  local kernels elapsed
  kernels=$(list_kernels | paste -sd,)
  local sweep=("$profiler" "${problem[@]}" --kernels="$kernels" --{m,n,k}"=512:2048:512")
  "${sweep[@]}" >/dev/null # Fills the cache.
  elapsed=$(seconds "${sweep[@]}" --output="$scratch/sweep")
  echo "$elapsed s for $(tail -n +2 "$scratch/sweep.gemm.csv" | wc -l) rows," \
    "$(grep -c ',passed,' "$scratch/sweep.gemm.csv") verified"
}

need_profiler
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
case ${1-} in
  compile) time_compilation ;;
  sweep) time_sweep ;;
  --help) usage ;;
  *) die "say what to time: compile or sweep" ;;
esac
