# Lists the commands that have a help of their own, as: COMMAND, the argument that prints it, and what it is for.
END {
    for (i = 1; i <= count; i++)
        if (index(text[i], topic " COMMAND --help")) all_have_help = 1
    for (i = 1; i <= count; i++) {
        if (kind[i] != "entry") continue
        if (all_have_help && term[i] ~ /^[a-z-]+$/ && term[i] !~ /^-/) print term[i], "--help", text[i]
        if (!match(term[i], /[a-z-]+ help/)) continue
        command = substr(term[i], RSTART, RLENGTH - length(" help"))
        print command, "help", "the", command, "commands of", topic
    }
}
