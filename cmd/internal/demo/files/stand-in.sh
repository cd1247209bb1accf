# The demo's reviewer: a script, not a model. It reads the prompt on stdin and
# knows one mistake: a diff that adds the four-year rule without the centuries.
file='' line=0 rule='' centuries=''
while IFS= read -r text; do
	case $text in
	'diff --git '*) file=${text##* b/} ;;
	'@@ '*) line=${text#*+} line=$((${line%%[, ]*} - 1)) ;;
	' '* | '+'*) line=$((line + 1)) ;;
	esac
	case $text in '+'*'% 4 '*) rule=$file:$line ;; esac
	case $text in '+'*'% 100 '*'% 400 '*) centuries=yes ;; esac
done

echo 'No model was called.'
if [ -z "$rule" ] || [ -n "$centuries" ]; then
	echo 'Verdict: ACCEPT'
else
	echo 'Verdict: CHANGES REQUIRED'
	echo "- blocker, $rule: 1900 comes out as a leap year"
fi
