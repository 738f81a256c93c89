# Summarises the --best results of one suite. The first file is the suite, and the others are its
# results. It follows csv.awk, and takes the suite's name from the environment.

function complain(message) {
  print suite ": " message | "cat >&2"
  failed = 1
}

function print_problem(problem) {
  printf "  %-28s %11.5f ms", label[problem], ours[problem]
  if (problem in vendor) {
    printf "  vendor %11.5f ms  %6.3f", vendor[problem], vendor[problem] / ours[problem]
  } else {
    printf "  %-29s", "no vendor row"
  }
  print "  " kernel[problem]
}

function add_ratio(problem,    ratio) {
  ratio = vendor[problem] / ours[problem]
  log_sum += log(ratio)
  if (compared++ == 0 || ratio < worst) {
    worst = ratio
    worst_label = label[problem]
  }
}

BEGIN { suite = ENVIRON["suite"] }

file_number == 1 {
  if (cell("label") == "") complain("line " FNR " has no label")
  else wanted[cell("label")]++
  next
}

{
  rows++
  if (cell("Disposition") == "passed") verified++
  else complain(cell("label") " on " cell("Provider") " is " cell("Disposition"))
}

cell("Runtime") + 0 > 0 {
  problem = file_number SUBSEP cell("label") SUBSEP cell("Problem")
  if (cell("Provider") ~ /^(CUTLASS|CPU)$/) {
    order[++problems] = problem
    label[problem] = cell("label")
    kernel[problem] = cell("Operation")
    ours[problem] = cell("Runtime")
    found[cell("label")]++
  } else {
    vendor[problem] = cell("Runtime")
  }
}

END {
  for (name in wanted) {
    if (found[name] < wanted[name]) complain(name " has no timed row")
  }
  for (i = 1; i <= problems; i++) {
    if (order[i] in vendor) add_ratio(order[i])
    if (each) print_problem(order[i])
  }
  printf "%s: ", suite
  if (compared) {
    printf "geometric mean %.3f, worst %.3f (%s); ", exp(log_sum / compared), worst, worst_label
  }
  printf "%d of %d problems have a vendor row; ", compared, problems
  printf "%d of %d rows verified\n", verified, rows
  exit failed
}
