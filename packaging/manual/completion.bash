# Completes @NAME@ in bash.
_@NAME@() {
    local current=${COMP_WORDS[COMP_CWORD]} typed offers
    # COMP_WORDS would split a URL at its colons.
    read -ra typed <<<"${COMP_LINE:0:COMP_POINT}."
    offers=$(awk '
@AWK@
' @NAME@ "${typed[@]:1}")
    COMPREPLY=()
    case $offers in
    :files) compopt -o default ;;
    :folders) compopt -o dirnames ;;
    *) mapfile -t COMPREPLY < <(compgen -W "$(cut -f 1 <<<"$offers")" -- "$current") ;;
    esac
}
complete -F _@NAME@ @NAME@
