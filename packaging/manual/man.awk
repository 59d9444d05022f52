# Writes a help text as a man page.
function escaped(words) {
    gsub(/\\/, "\\e", words)
    gsub(/-/, "\\-", words)
    gsub(/~/, "\\(ti", words)
    while (sub(/`/, "\\fB", words)) sub(/`/, "\\fR", words)
    return "\\&" words
}

# What is typed as it stands is bold, and what stands for something is in italics.
function styled(words,    result, word) {
    while (match(words, /[A-Za-z-][A-Za-z0-9_-]*/)) {
        word = substr(words, RSTART, RLENGTH)
        result = result substr(words, 1, RSTART - 1) (word ~ /^[A-Z]/ ? "\\fI" : "\\fB")
        words = substr(words, RSTART + RLENGTH)
        result = result escaped(word) "\\fR"
    }
    return "\\&" result words
}

END {
    page = topic
    gsub(/ /, "-", page)
    printf ".TH %s 1 \"\" \"Tutti %s\" \"Tutti Manual\"\n.nh\n.ad l\n", toupper(page), version
    gsub(/-/, "\\-", page)
    printf ".SH NAME\n%s \\- %s\n.SH SYNOPSIS\n", page, about
    for (i = 1; kind[i] == "usage"; i++) print styled(text[i]) "\n.br"
    print ".SH DESCRIPTION"
    for (; i <= count; i++) {
        if (kind[i] == "entry") print ".TP\n" styled(term[i]) "\n" escaped(text[i])
        if (kind[i] == "prose") print (kind[i - 1] == "prose" ? "" : ".PP\n") escaped(text[i])
    }
}
