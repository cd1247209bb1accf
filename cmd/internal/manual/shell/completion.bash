# bash completion for git twoengines. It builds on git's own completion.

# __git_twoengines_offer COMMAND... offers what COMMAND prints for the word $cur.
__git_twoengines_offer() {
	local choice known=''
	# Bash replaces only what follows the last = or : of the word.
	[[ $cur == *[=:]* ]] && known=${cur%"${cur##*[=:]}"}
	COMPREPLY=()
	while IFS=$'\t' read -r choice _; do
		# A branch's name may hold $, ; or a quote.
		printf -v choice '%q ' "${choice#"$known"}"
		COMPREPLY+=("$choice")
	done < <("$@" 2>/dev/null)
}

# Git calls this for `git twoengines`. __git passes on -C and --git-dir.
_git_twoengines() {
	local first=$((${__git_cmd_idx:-1} + 1))
	__git_twoengines_offer __git twoengines complete -- "${words[@]:first:cword-first}" "$cur"
}

__git_twoengines_dashed() {
	local cur words cword
	_get_comp_words_by_ref -n =: cur words cword
	__git_twoengines_offer git-twoengines complete -- "${words[@]:1:cword-1}" "$cur"
}

complete -o default -o nospace -F __git_twoengines_dashed git-twoengines
