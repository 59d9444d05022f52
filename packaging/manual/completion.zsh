#compdef @NAME@
local -a offers
offers=(${(f)"$(awk '
@AWK@
' @NAME@ "${(@)words[2,CURRENT]}")"})
case $offers[1] in
:files) _files ;;
:folders) _files -/ ;;
*) offers=("${(@)offers/$'\t'/:}") && _describe argument offers ;;
esac
