# shellcheck shell=bash
# Completion for bash, and for zsh after `bashcompinit`. It asks the program, so it is never out of date.
_eulermark() {
  local program=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} words=
  if [ "$COMP_CWORD" = 1 ]; then
    words=$("$program" --help | sed -n '/^Usage:/,/^$/s/^  eulermark \([a-z]*\).*/\1/p')
  elif [[ $word == -* ]]; then
    words=$("$program" "$command" --help | sed -n 's/^  \(--[a-z-]*\).*/\1/p')
  elif [[ $previous == --* ]] && "$program" "$command" --help | grep -q -- "^  $previous [A-Z]"; then
    words=$("$program" "$command" --help | sed -n "s/^  $previous [A-Z]* *\(\([a-z0-9-]*, \)\+[a-z0-9-]*\).*/\1/p" |
      sed 's/, each$//; s/,//g')
  elif "$program" "$command" --help | grep -q "^  eulermark $command .*\(CASE\|NAME\)"; then
    words=$("$program" cases | awk 'NR > 1 { print $1 }')
    compopt -o plusdirs 2>/dev/null
    [ -z "$word" ] || words="$words $(compgen -f -X '!*.in?(i)' -- "$word")"
  fi 2>/dev/null
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _eulermark eulermark
