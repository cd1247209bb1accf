#compdef git-twoengines
#description merge only what passed its tests and another engine's review

# zsh's own git completion calls this for `git twoengines`.
_git-twoengines() {
	local line word
	local -a choices
	for line in ${(f)"$(git-twoengines complete -- "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)"}; do
		word=${line%%$'\t'*}
		choices+=("${word//:/\\:}${${line#"$word"}/$'\t'/:}")
	done
	if (( $#choices )); then
		_describe -t twoengines 'git twoengines' choices
	else
		compset -P '--*='
		_files
	fi
}

if [[ $funcstack[1] == _git-twoengines ]]; then # loaded from fpath
	_git-twoengines "$@"
else
	compdef _git-twoengines git-twoengines
fi
