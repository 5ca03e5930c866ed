set -eu
mkdir -p /workspace/summaries
summary() {
  printf 'Objection %s, from a resident of the parish.\n%s\n' "$1" "$2" > "/workspace/summaries/objection-$1.txt"
}
summary 1 "Concerned that blasting is damaging nearby houses."
summary 2 "Concerned about lorries at the start of the school day."
summary 3 "Concerned about the effect on private water supplies."
