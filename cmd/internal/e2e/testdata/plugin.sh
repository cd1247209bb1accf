#!/bin/sh
# plugin.sh install: installs the plugin in $ENGINE from this source tree.
# plugin.sh PROMPT:  runs $ENGINE as a builder.
set -e
source=$(cd "$(dirname "$0")/../../../.." && pwd)
case $ENGINE:$1 in
claude:install)
	claude plugin validate "$source"
	claude plugin validate "$source/contrib/plugin"
	claude plugin marketplace add "$source"
	claude plugin install twoengines@twoengines
	;;
codex:install)
	codex plugin marketplace add "$source"
	codex plugin add twoengines@twoengines
	;;
claude:*) exec claude -p --allowedTools Bash --permission-mode dontAsk -- "$1" ;;
codex:*) exec codex exec --dangerously-bypass-hook-trust -s workspace-write --add-dir .git -c 'approval_policy="never"' "$1" 2>&1 ;;
esac
