//go:build e2e && unix

// Package gitea tries git twoengines on a real forge: Gitea from conda-forge, on the
// loopback interface. It presses each merge button, and runs the script steps of the
// templates in contrib/ci. Reviewers are stand-ins. Run it with
//
//	make .tools/gitea .tools/actionlint
//	go test -tags e2e ./cmd/internal/e2e/gitea -v
package gitea
