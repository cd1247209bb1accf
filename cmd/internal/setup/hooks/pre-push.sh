# This hook also uploads Git LFS content, so Git LFS needs no hook of its own.
# The rest of this hook runs first: if it stops the push, no evidence goes either.
if [ "${TWOENGINES_HOOK-}" != "$0" ] && ! twoengines_idle "$@"; then
	twoengines_input=$(twoengines_stdin; echo .)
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
