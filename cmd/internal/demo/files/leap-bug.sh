# is_leap YEAR succeeds for a Gregorian leap year. Callers pass a plain number.
is_leap() {
	(($1 % 4 == 0))
}
