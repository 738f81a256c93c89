# Reads CSV files by column name: the rules after these see only data lines, through cell().

# Splits a line at the commas outside quotes.
function split_cells(line, cells,    pieces, count, i, text, n) {
  split("", cells)
  count = split(line, pieces, ",")
  for (i = 1; i <= count; i++) {
    text = pieces[i]
    while (gsub(/"/, "\"", text) % 2 == 1 && i < count) text = text "," pieces[++i]
    gsub(/^ +| +$/, "", text)
    if (text ~ /^"/) {
      text = substr(text, 2, length(text) - 2)
      gsub(/""/, "\"", text)
    }
    cells[++n] = text
  }
  return n
}

function cell(name) {
  return name in column ? row[column[name]] : ""
}

FNR == 1 {
  file_number++
  has_header = 0
  split("", column)
  sub(/^\357\273\277/, "")
}

{ sub(/\r$/, "") }

/^# / || /^[ ,]*$/ { next }

!has_header {
  for (position = split_cells($0, row); position > 0; position--) column[row[position]] = position
  has_header = 1
  next
}

{ split_cells($0, row) }
