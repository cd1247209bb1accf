. ./leap.sh

expect() {
	if is_leap "$1"; then got=leap; else got=common; fi
	[ "$got" = "$2" ] || { echo "FAILED: $1 is a $2 year"; exit 1; }
	echo "ok $1"
}

expect 2023 common
expect 2024 leap
