#!/usr/bin/env bash
# Installs what is missing, builds the profiler, and times one GEMM beside the vendor's library.
# Usage: scripts/quickstart.sh [CMAKE_OPTION...]
set -euo pipefail
# shellcheck source=scripts/lib/setup.sh
source "$(dirname "$0")/lib/setup.sh"

[[ ${1-} != --help ]] || usage
configure "$@"
build_target cutlass_profiler

if uses_gpu "$@"; then
  problem=(--m=4096 --n=4096 --k=4096 --A=bf16:row --B=bf16:column "--providers=cutlass,cublas")
else
  problem=(--m=1024 --n=1024 --k=1024 --A=f32:row --B=f32:column "--providers=cutlass,blas")
fi
set -x
"$profiler" --operation=Gemm "${problem[@]}" --best
