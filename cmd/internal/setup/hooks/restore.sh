# A newer pre-push may have been rewritten by a hook manager.
if [ "${1-}" = committed ] && [ "${0%/*}/pre-push" -nt "$0" ] && [ -w "$0" ] && command -v git-twoengines >/dev/null; then
	git-twoengines git-hook restore "$0" </dev/null || :
fi
