#!/usr/bin/env bash
# Times the profiler itself.
# Usage: scripts/turnaround.sh compile|sweep [--flag=value...]
#   compile  The seconds that the verifier's kernels take to compile for an H100, once for all, and
#            then each of 8 bf16 kernels. It needs the CUDA Toolkit, but no GPU.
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
  local kernels kernel elapsed precompile=(--mode=precompile --compute-capability=90)
  export XDG_CACHE_HOME=$scratch
  kernels=$(list_kernels --compute-capability=90)
  # Any kernel brings the verifier's with it, so this one is of another type.
  kernel=$(sed -n '1s/bf16/f16/gp' <<<"$kernels")
  elapsed=$(seconds "$profiler" "${precompile[@]}" --kernels="$kernel")
  echo "$elapsed s  the verifier's kernels, beside $kernel"
  for kernel in $kernels; do
    elapsed=$(seconds "$profiler" "${problem[@]}" "${precompile[@]}" --kernels="$kernel")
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
