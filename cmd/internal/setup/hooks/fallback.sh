twoengines_fallback() {
	if command -v git-twoengines >/dev/null; then
		git-twoengines git-hook pre-push --fallback "$@";
	elif [ "$(git config --bool twoengines.guard)" = true ]; then
		echo "twoengines: not on PATH, so the guard cannot check this push; add it to PATH, or push with --no-verify" >&2;
		return 1;
	fi;
};
twoengines_fallback
