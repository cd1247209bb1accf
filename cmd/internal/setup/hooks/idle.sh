twoengines_idle() {
	IFS= read -r twoengines_first || :;
	set -- "$*" "${GIT_DIR:-.git}";
	[ ! -f "$2/commondir" ] || set -- "$1" "$2/../..";
	set -- "$1" "$2" "$2/twoengines/sync";
	[ -O "$3/idle" ] && IFS= read -r twoengines_remote <"$3/idle" || return 1;
	[ -z "$twoengines_first" ] || { true >"$3/idle"; return 1; };
	for twoengines_refs in refs/notes/twoengines packed-refs reftable/tables.list; do
		[ ! -e "$2/$twoengines_refs" ] || [ "$3/idle" -nt "$2/$twoengines_refs" ] || return 1;
	done;
	[ -d "/proc/$PPID" ] || :;
	[ "$twoengines_remote" = "$1" ] && echo "$PPID" >"$3/seen";
};
twoengines_stdin() { [ -z "$twoengines_first" ] || printf '%s\n' "$twoengines_first"; cat; };
