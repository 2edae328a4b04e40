# shellcheck shell=bash disable=SC2154 # git's completion sets cur, prev, words and cword.
#
# Completion for `git hashline`, which git's own completion loads and calls. Commands, options and
# their values are read from `-h`.

# Offers the values of the option $1, if it takes one. $2 is the command's help, $3 the word so far.
__git_hashline_value() {
  local option="^    (-[[:alpha:]], )?$1(, --[a-z-]+)? ([A-Z][A-Z-]*) +(.*)" line
  local choices='(([a-z-]+, )+[a-z-]+) or ([a-z-]+)'
  [[ $1 =~ ^-[[:alnum:]-]+$ ]] || return 1
  while IFS= read -r line; do
    [[ $line =~ $option ]] || continue
    if [[ ${BASH_REMATCH[3]} == REV ]]; then
      __git_complete_refs --cur="$3"
    elif [[ ${BASH_REMATCH[3]} == ID ]]; then
      __gitcomp last "" "$3"
    elif [[ ${BASH_REMATCH[4]} =~ $choices ]]; then
      __gitcomp "${BASH_REMATCH[1]//,/} ${BASH_REMATCH[3]}" "" "$3"
    fi
    return 0
  done <<<"$2"
  return 1
}

# Where nothing is offered, the shell completes file names.
__git_hashline_operand() {
  local synopsis=${1%%$'\n\n'*} edits=
  [[ $synopsis != *EDIT* ]] ||
    edits=$(__git hashline log --color=never -n 30 | sed -nE 's/^edit ([0-9a-f]+).*/\1/p')
  case $synopsis in
    *RANGE*)
      __git_complete_revlist
      __gitcomp_nl_append "$edits"
      ;;
    *EDIT*) __gitcomp_nl "$edits" ;;
    *commit-msg*) [[ $prev != hook ]] || __gitcomp "pre-commit commit-msg" ;;
  esac
}

_git_hashline() {
  local commands command help
  commands=$(__git hashline -h | sed -nE 's/^    ([a-z]+) .*/\1/p')
  command=$(__git_find_on_cmdline "$commands")
  if [[ -z $command ]]; then
    if [[ $cur == -* ]]; then __gitcomp "--help --version"; else __gitcomp "$commands"; fi
    return
  fi
  __git_has_doubledash && return

  help=$(__git hashline "$command" -h)
  if [[ $cur == --*=* ]]; then
    __git_hashline_value "${cur%%=*}" "$help" "${cur#*=}"
  elif __git_hashline_value "$prev" "$help" "$cur"; then
    return
  elif [[ $cur == -* ]]; then
    __gitcomp_nl "$(sed -nE 's/^    (-., )?(--[^ ]+).*/\2/; T; s/--\[no-\](.*)/--\1\n--no-\1/; p' <<<"$help")"
  else
    __git_hashline_operand "$help"
  fi
}
