# Writes a help text as calls of offer() in complete.awk.
function quoted(words) {
    gsub(/["\\]/, "", words)
    gsub(/\047/, "\\047", words) # the shells hold the program in single quotes
    return "\"" words "\""
}

function offer(place, word, about) {
    if (!offered[place, word]++) print "offer(" quoted(place) ", " quoted(word) ", " quoted(about) ")"
}

function is_choice(word) { return word ~ /^[a-z][a-z|-]*$/ }

function offer_value(place, value,    choices, n, i) {
    if (value == "DIR") return offer(place, ":folders")
    if (value ~ /^(FILE|SONG|IN|OUT)$/) return offer(place, ":files")
    offer(place, "")
    n = split(value, choices, "|")
    for (i = 1; i <= n; i++)
        if (is_choice(choices[i])) offer(place, choices[i])
}

function offer_option(option, value, about) {
    offer(topic " -", option, about)
    if (value != "") offer_value(topic " " option, value)
}

function offer_entry(words, about,    word, n) {
    sub(/, .*/, "", words)
    n = split(words, word, " ")
    if (word[1] ~ /^--/) {
        has_entry[word[1]] = 1
        offer_option(word[1], word[2], about)
    } else if (is_choice(word[1])) {
        offer(topic, word[1], about)
        if (n > 1) offer_value(topic " " word[1], word[2])
    }
}

# Some options appear only in the usage line or in the text of another entry.
function offer_mentions(words,    word) {
    while (match(words, /--[a-z][a-z-]*( [A-Za-z]+)?/)) {
        split(substr(words, RSTART, RLENGTH), word, " ")
        words = substr(words, RSTART + RLENGTH)
        if (!has_entry[word[1]]) offer_option(word[1], word[2])
    }
}

END {
    for (line = 1; line <= count; line++) {
        forms = kind[line] == "entry" ? split(term[line], form, / \| /) : 0
        for (k = 1; k <= forms; k++) offer_entry(form[k], text[line])
    }
    for (line = 1; line <= count; line++)
        if (kind[line] != "prose") offer_mentions(text[line])
    offer(topic " -", "--help", "show the help")
    if (index(text[1], topic " SONG") || index(text[1], topic " [SONG") || index(text[1], topic " IN "))
        offer(topic " *", ":files")
}
