# Reads a --help text into kind[], term[] and text[], from 1 to `count`. The kinds are "usage", "prose",
# "entry" (an indented term, then perhaps two spaces and its text) and "gap".
function add(new_kind, new_term, new_text) {
    kind[++count] = new_kind
    term[count] = new_term
    text[count] = new_text
}

{ line = $0; sub(/^(Usage:)? */, "", line) }
line == "" { add("gap"); next }
/^Usage:/ || (kind[count] == "usage" && index(line, topic) == 1 && /^ /) { add("usage", "", line); next }
/^     / && (kind[count] == "entry" || kind[count] == "usage") {
    text[count] = text[count] (text[count] == "" ? "" : " ") line
    next
}
/^ / && match(line, /  +/) { add("entry", substr(line, 1, RSTART - 1), substr(line, RSTART + RLENGTH)); next }
/^ / { add("entry", line, ""); next }
{ add("prose", "", line) }
