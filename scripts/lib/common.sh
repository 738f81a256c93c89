# shellcheck shell=bash
# Shared by the scripts. BUILD_DIR and PROFILER choose another build folder or program.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=${BUILD_DIR:-$root/build}
profiler=${PROFILER:-$build/cutlass_profiler}

die() {
  echo "error: $*" >&2
  exit 2
}

# Prints the comment at the top of the script, and ends it.
usage() {
  sed -n '2,/^[^#]/s/^# //p' "$0"
  exit
}

need_profiler() {
  [[ -x $profiler ]] || die "$profiler is not built; run scripts/quickstart.sh"
}

has_gpu() {
  nvidia-smi -L 2>/dev/null | grep '^GPU' >/dev/null
}

# Whether the profiler would run on a GPU, given its flags.
uses_gpu() {
  has_gpu && [[ " ${*,,} " != *\ --device[=\ ]cpu\ * ]]
}
