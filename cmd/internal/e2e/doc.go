//go:build e2e

// Package e2e runs git twoengines with the real agent CLIs, pinned in .e2e,
// against a mock model server on the loopback interface.
//
// Each file in testdata is a testscript. It starts in $WORK with an environment
// of its own: a scratch HOME with a git identity, a dummy key for each CLI, and
// a PATH that holds the pinned CLIs, a fresh git-twoengines and a few everyday
// programs. The mock, at $MOCK_URL, is also the proxy and lets nothing through.
// A script in testdata/every runs with each built-in engine as $ENGINE, and one
// in testdata/each with claude and codex. $OTHER is an engine by another maker,
// and a condition such as [codex] tells which $ENGINE is.
// Run one script with
//
//	npm ci --prefix .e2e
//	go test -tags e2e ./cmd/internal/e2e -v -run TestScript/<name>
//	go test -tags e2e ./cmd/internal/e2e -v -run TestEvery/codex/<name>
//
// # Commands
//
// ENGINE is a built-in engine, or custom for requests to $MOCK_URL/custom/v1.
// ROLE is reviewer for a request that asks for a structured answer, else
// builder. Each pair has its own queue of replies.
//
//	reply [-always] [-tokens=N] ENGINE ROLE KIND...
//
// queues the model's next reply. With -always it answers every request that
// finds the queue empty, until the next reply command for that queue. It
// reports N input tokens, or 100. KIND is
//
//	answer FILE        the file's text, as the structured answer
//	prose TEXT         a plain message, which by itself ends a builder's turn
//	say FILE           the file's text, as a plain message
//	think TEXT         the model's thinking
//	shell COMMAND      a call of the CLI's shell tool; {checkout} stands for the reviewer's checkout
//	read PATH          a call that reads a file; a relative PATH is in the checkout
//	write PATH         likewise, one that writes it
//	tool NAME INPUT    a call of any tool; INPUT is JSON, or for codex's exec, JavaScript
//	cut                the stream stops here
//	empty              a response with nothing in it
//	status CODE TEXT   an HTTP error that says TEXT
//	overflow           the API's error for a prompt that is too long
//	quota              the API's error for a plan's limit
//	hang               nothing, until the CLI goes away
//
// Those up to cut combine into one response: prose 'Let me look.' shell 'ls'.
//
// To check what the model was sent,
//
//	requests [-count=N] [-last] ENGINE ROLE
//
// prints the requests that arrived since that pair was last printed, for stdout
// to match. Each header and each JSON value starts a line, as in
// "X-Api-Key: dummy" and "reasoning.effort: high". With -count there must be
// exactly N of them; with -last only the newest is printed.
//
//	expand FILE...
//
// replaces ${NAME} in the files with the script's variables.
//
//	recipe NAME
//
// saves the script of that name from docs/engine-recipes.md.
//
//	exec topic
//
// makes the current folder a repository whose main has a README.md and a policy
// with a test that passes, and commits the folder's files on the branch topic.
// $ANSWERS holds accept.json and changes.json, a blocker at sum.sh:1.
//
// A script fails if it leaves a reply unused, or if a POST finds no reply or goes
// to a path that no API has.
//
// # Builders
//
// Queue builder replies, then start the CLI as a user would:
//
//	reply claude builder shell 'git commit -am Fix'
//	reply claude builder prose Done.
//	exec claude -p --allowedTools Bash --permission-mode dontAsk 'Commit the fix'
//
//	exec codex exec -s workspace-write --add-dir .git -c 'approval_policy="never"' 'Commit the fix'
package e2e
