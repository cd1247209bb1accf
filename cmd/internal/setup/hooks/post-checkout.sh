# A new work tree lacks the ignored files through which a hook manager runs our hooks.
case ${1:-none} in
	*[!0]*) ;;
	*) if command -v git-twoengines >/dev/null; then git-twoengines git-hook post-checkout </dev/null || :; fi ;;
esac
