twoengines_fallback() {
	if twoengines_idle "$@"; then
		return 0;
	elif command -v git-twoengines >/dev/null; then
		twoengines_stdin | git-twoengines git-hook pre-push --fallback "$@";
	elif [ "$(git config --bool twoengines.guard)" = true ]; then
		echo "twoengines: not on PATH, so the guard cannot check this push; add it to PATH, or push with --no-verify" >&2;
		return 1;
	fi;
};
twoengines_fallback
