# Only a setting that is absent or false lets a push by: a hooks folder may serve other repositories.
if [ "$(git config --bool --default false twoengines.server)" != false ]; then
	twoengines_input=$(cat)
	printf '%s\n' "$twoengines_input" | (
		PATH=$PATH:@FOLDER@
		command -v git-twoengines >/dev/null && exec git-twoengines git-hook pre-receive
		echo "twoengines: the server cannot find git-twoengines, so it takes no push; its administrator must install it" >&2
		exit 1
	) || exit
	exec <<TWOENGINES
$twoengines_input
TWOENGINES
fi
