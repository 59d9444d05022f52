# The arguments are a command line as far as the cursor. Prints what may stand there: words, each perhaps with
# a tab and its meaning, or else ":files" or ":folders".
# A place is the words so far. After a command, "-" stands for its options and "*" for any of its arguments.
function offer(place, word, about) {
    offers[place] = offers[place] (word == "" ? "" : word (about == "" ? "" : "\t" about) "\n")
}

BEGIN {
    load()
    place = command = owner = ARGV[1]
    for (i = 2; i < ARGC - 1; i++) {
        if (option != "") {
            option = ""
        } else if (ARGV[i] !~ /^--/) {
            place = place " " ARGV[i]
            if ((place " -") in offers) command = place
            if (offers[command " -"] ~ /\n./) owner = command
        } else if ((owner " " ARGV[i]) in offers) {
            option = owner " " ARGV[i]
        }
    }
    if (option != "") place = option
    else if (ARGV[ARGC - 1] ~ /^-/) place = owner " -"
    else if (!(place in offers)) place = command " *"
    printf "%s", offers[place]
}
