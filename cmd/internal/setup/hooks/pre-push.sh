# This hook also uploads Git LFS content, so Git LFS needs no hook of its own.
# The rest of this hook runs first: if it stops the push, no evidence goes either.
twoengines_idle() { # no ref is pushed, and no evidence is due
	IFS= read -r twoengines_first || :
	set -- "$*" "${GIT_DIR:-.git}"
	[ ! -f "$2/commondir" ] || set -- "$1" "$2/../.."
	set -- "$1" "$2" "$2/twoengines/sync"
	[ -O "$3/idle" ] && IFS= read -r twoengines_remote <"$3/idle" || return 1
	[ -z "$twoengines_first" ] || { true >"$3/idle"; return 1; }
	for twoengines_refs in refs/notes/twoengines packed-refs reftable/tables.list; do
		[ ! -e "$2/$twoengines_refs" ] || [ "$3/idle" -nt "$2/$twoengines_refs" ] || return 1
	done
	[ -d "/proc/$PPID" ] || : # Linux dates it at first sight, and "seen" must not be older
	[ "$twoengines_remote" = "$1" ] && echo "$PPID" >"$3/seen"
}
if [ "${TWOENGINES_HOOK-}" != "$0" ] && ! twoengines_idle "$@"; then
	twoengines_input=$([ -z "$twoengines_first" ] || printf '%s\n' "$twoengines_first"; cat; echo .)
	printf %s "${twoengines_input%.}" 2>/dev/null | TWOENGINES_HOOK=$0 @SELF@ "$@" || exit
	if command -v git-twoengines >/dev/null; then
		printf %s "${twoengines_input%.}" | git-twoengines git-hook pre-push "$@"
		exit
	elif [ "$(git config --bool twoengines.guard)" = true ]; then
		echo "twoengines: not on PATH, so the guard cannot check this push; add it to PATH, or push with --no-verify" >&2
		exit 1
	elif [ "$(git config --bool twoengines.share)" = true ]; then
		echo "twoengines: not on PATH, so no evidence is sent; run git twoengines sync later" >&2
	fi
	if git config filter.lfs.clean >/dev/null && { git config lfs.storage >/dev/null || [ -d "$(git rev-parse --git-common-dir)/lfs" ]; }; then
		printf %s "${twoengines_input%.}" | git lfs pre-push "$@" || exit
	fi
	exit 0
fi
unset TWOENGINES_HOOK
