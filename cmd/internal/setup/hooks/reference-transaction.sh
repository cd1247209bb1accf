if [ "${1-}" = committed ] && twoengines_input=$(cat) && [ -n "$twoengines_input" ]; then
	case ${GIT_REFLOG_ACTION-}:$twoengines_input in *" refs/twoengines/remotes/"* | *" refs/remotes/"* | pull*" ORIG_HEAD")
		if command -v git-twoengines >/dev/null; then
			printf '%s\n' "$twoengines_input" | git-twoengines git-hook reference-transaction "$@" || :
		fi
	esac
	exec <<TWOENGINES
$twoengines_input
TWOENGINES
fi
