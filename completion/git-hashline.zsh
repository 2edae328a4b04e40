#compdef git-hashline
#description read and edit files by line anchors

# Completion for `git hashline`, which zsh's own `_git` calls. Commands, options and their values
# are read from `-h`.

_git-hashline-edits() {
  local -a edits=(${(M)${(f)"$(_call_program edits git hashline log --color=never -n 30 2>/dev/null)"}:#edit *})
  edits=(${${edits#edit }/ /:})
  _describe -V -t edits edit edits
}

_git-hashline-revisions() {
  local expl
  compset -P '*..(.|)'
  _wanted revisions expl revision compadd -- HEAD \
    ${(f)"$(_call_program revisions git for-each-ref --format="'%(refname:short)'" 2>/dev/null)"}
}

_git-hashline-arguments() {
  local help=$(_call_program options git hashline ${(q)words[1]} -h 2>/dev/null)
  local line name value text action MATCH MBEGIN MEND
  local -a specs names match mbegin mend

  for line in ${(M)${(f)help}:#    -*}; do
    [[ $line =~ '^    (-[^ ,]+(, -[^ ]+)?)( ([A-Z][A-Z-]*))? +(.*)$' ]] || continue
    names=(${(s:, :)match[1]}) value=$match[4] text=$match[5]
    [[ $names[-1] == --\[no-\]* ]] && names=(--{,no-}${names[-1]#--\[no-\]})
    case $value in
      FILE) action=_files ;;
      REV) action=_git-hashline-revisions ;;
      ID) action='(last)' ;;
      *) action=' ' ;;
    esac
    [[ $text =~ '(([a-z-]+, )+[a-z-]+) or ([a-z-]+)' ]] && action="(${match[1]//,/} $match[3])"
    for name in $names; do
      [[ -z $value ]] || { [[ $name == --* ]] && name+='=' || name+='+' }
      specs+=("*${name}[${text//(#m)[\[\]:]/\\$MATCH}]${value:+:${(L)value}:$action}")
    done
  done

  local synopsis=${help%%$'\n\n'*}
  # Only paths follow `--`.
  (( ${words[(i)--]} < CURRENT )) && synopsis=PATH
  case $synopsis in
    *EDIT*RANGE*) specs+=('*: : _alternative edits::_git-hashline-edits revisions::_git-hashline-revisions') ;;
    *'[--] PATH'*) specs+=('*: : _alternative edits::_git-hashline-edits files::_files') ;;
    *EDIT*) specs+=('*: :_git-hashline-edits') ;;
    *RANGE*) specs+=('*: :_git-hashline-revisions') ;;
    *commit-msg*) specs+=('1:hook:(pre-commit commit-msg)' '2:file:_files') ;;
    *(PATH|PATCH|FILE)*) specs+=('*:file:_files') ;;
  esac
  _arguments -S -s : $specs
}

_git-hashline-commands() {
  local -a commands=(${(M)${(f)"$(_call_program commands git hashline -h 2>/dev/null)"}:#    [a-z]*})
  commands=(${${commands#    }/ ##/:})
  _describe -t commands command commands
}

_arguments '(- *)--help[show the manual]' '(- *)--version[print the version]' \
  '1: :_git-hashline-commands' '*:: :_git-hashline-arguments'
