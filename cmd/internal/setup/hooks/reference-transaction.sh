# Git calls this for each ref that moves, so it starts no process unless there is work, and then once a command.
twoengines_seen() {
	set -- "${GIT_DIR:-.git}"
	[ ! -f "$1/commondir" ] || set -- "$1/../.."
	[ -d "$1/twoengines" ] || return 0 # a clone that only shares the hooks folder
	set -- "$1/twoengines/sync/seen"
	[ -f "$1" ] && read -r twoengines_pid _ <"$1" && [ "$twoengines_pid" = "$PPID" ] && ! [ "/proc/$PPID" -nt "$1" ]
}
# Deleting a branch brings no evidence. A newer git prunes many in one call.
twoengines_only_prunes() {
	while read -r twoengines_line; do
		case $twoengines_line in *"0000000000 refs/remotes/"*) ;; *) return 1 ;; esac
	done <<TWOENGINES
$twoengines_input
TWOENGINES
}
twoengines_rebasing=${GIT_DIR:-.git}/rebase-merge/twoengines-$PPID # that process moves no ref of interest
if [ "${1-}" = committed ] && [ ! -e "$twoengines_rebasing" ] && read -r twoengines_input; then
	! read -r twoengines_more || twoengines_input=$(printf '%s\n' "$twoengines_input" "$twoengines_more"; cat)
	if case ${twoengines_more:+many}:${GIT_REFLOG_ACTION-}:$twoengines_input in
		:*"0000000000 refs/remotes/"*) false ;;
		:*"0000000000 refs/twoengines/remotes/"*) ! twoengines_seen ;;
		*" refs/twoengines/remotes/"*) true ;;
		many:*" refs/remotes/"*) ! twoengines_only_prunes && ! twoengines_seen ;;
		*" refs/remotes/"* | *:pull*" ORIG_HEAD") ! twoengines_seen ;;
		*" HEAD") [ "$PPID" -gt 1 ] && [ -w "${twoengines_rebasing%/*}" ] && true >"$twoengines_rebasing"; false ;;
		*) false ;;
		esac && command -v git-twoengines >/dev/null
	then
		printf '%s\n' "$twoengines_input" | git-twoengines git-hook reference-transaction "$@" || :
	fi
	exec <<TWOENGINES
$twoengines_input
TWOENGINES
fi
