# Completes @NAME@ in fish.
function __@NAME@_offers
    set -l current (commandline -ct)
    set -l offers (awk '
@AWK@
' @NAME@ (commandline -opc)[2..] "$current")
    switch "$offers[1]"
        case :files
            __fish_complete_path "$current"
        case :folders
            __fish_complete_directories "$current"
        case '*'
            string join \n -- $offers
    end
end
complete -c @NAME@ -f -a '(__@NAME@_offers)'
