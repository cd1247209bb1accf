package job

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// These lists tell what a statement of a test command is for. Anything that is not listed may be a test.
const (
	// guards ask a question, and fail to say no.
	guards = "[ test command type hash which grep pgrep"
	// housekeepers prepare, tidy up or filter, and often fail because there is nothing to do.
	housekeepers = guards + " : . source cd pushd popd set unset shopt alias unalias trap ulimit umask read let" +
		" true false exit echo printf sleep wait kill pkill killall fuser lsof git nvm conda pyenv deactivate dropdb createdb" +
		" rm rmdir mkdir cp mv ln touch chmod chown ls cat tee head tail sed awk sort uniq cut tr wc egrep"
	// containerChores are the same for docker and podman.
	containerChores = "rm rmi stop kill down prune create pull logs"

	testWords   = "test tests spec specs check pytest unittest tox nox jest vitest mocha rspec phpunit bats prove ctest nextest"
	serverWords = "serve server start dev watch mock db up xvfb chromedriver geckodriver"
)

func listed(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

// calls returns the simple commands in node.
func calls(node syntax.Node) (all []*syntax.CallExpr) {
	syntax.Walk(node, func(node syntax.Node) bool {
		call, ok := node.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 {
			return true
		}
		all = append(all, call)
		return false
	})
	return all
}

// wordsOf cuts off the program's folder. A word that the shell must expand or unquote is empty.
func wordsOf(call *syntax.CallExpr) (words []string) {
	for _, arg := range call.Args {
		words = append(words, arg.Lit())
	}
	words[0] = words[0][strings.LastIndexByte(words[0], '/')+1:]
	return words
}

func runsAny(node syntax.Node, programs string) bool {
	return slices.ContainsFunc(calls(node), func(call *syntax.CallExpr) bool { return listed(programs, wordsOf(call)[0]) })
}

func possibleTests(node syntax.Node) []*syntax.CallExpr {
	return slices.DeleteFunc(calls(node), func(call *syntax.CallExpr) bool { return !mayTest(wordsOf(call)) })
}

// isHousekeeping reports whether a statement runs nothing that could be a test.
func isHousekeeping(statement *syntax.Stmt) bool {
	switch statement.Cmd.(type) {
	case *syntax.FuncDecl, *syntax.DeclClause:
		return true
	}
	return len(possibleTests(statement)) == 0
}

func mayTest(words []string) bool {
	switch {
	case listed("docker docker-compose podman", words[0]):
		return !slices.ContainsFunc(words, func(word string) bool { return listed(containerChores, word) }) ||
			slices.Contains(words, "run") || slices.Contains(words, "exec")
	case words[len(words)-1] == "clean":
		return slices.ContainsFunc(words, func(word string) bool { return listed(testWords, word) })
	}
	return !listed(housekeepers, words[0])
}

// isAssertion reports whether a statement is worth nothing unless it succeeds:
// it only asks a question, or it changes to the folder that the rest needs.
func isAssertion(statement *syntax.Stmt) bool {
	if statement.Negated {
		return true
	}
	switch command := statement.Cmd.(type) {
	case *syntax.TestClause:
		return true
	case *syntax.BinaryCmd:
		return command.Op != syntax.OrStmt && isAssertion(command.Y)
	case *syntax.CallExpr:
		return len(command.Args) > 0 && asserts(wordsOf(command))
	}
	return false
}

func asserts(words []string) bool {
	has := func(is func(word string) bool) bool { return slices.ContainsFunc(words[1:], is) }
	switch words[0] {
	case "grep", "egrep":
		return has(quietOption.MatchString)
	case "git":
		return slices.Contains(words, "diff") && has(func(word string) bool { return listed("--check --exit-code --quiet", word) })
	}
	return listed("[ test cd pushd", words[0])
}

var quietOption = regexp.MustCompile(`^(-[a-zA-Z]*q[a-zA-Z]*|--quiet)$`)

func isGuard(statement *syntax.Stmt) bool {
	_, isTest := statement.Cmd.(*syntax.TestClause)
	return isTest || statement.Negated || isHousekeeping(statement) && runsAny(statement, guards)
}

// isNamed reports whether node has a word of list in the name of a program or its
// task, as "npm run test:unit" has. Folders and options say little about what runs.
func isNamed(node syntax.Node, list string) bool {
	const nameWords = 3
	for _, call := range calls(node) {
		words := wordsOf(call)
		for _, word := range words[:min(len(words), nameWords)] {
			if strings.HasPrefix(word, "-") && word != "-m" && word != "--test" {
				break
			}
			pieces := strings.FieldsFunc(strings.ToLower(path.Base(word)), func(c rune) bool { return !unicode.IsLetter(c) })
			if slices.ContainsFunc(pieces, func(piece string) bool { return listed(list, piece) }) {
				return true
			}
		}
	}
	return false
}

// usesStatus reports whether a statement acts on the status of the one before it. To print it is not enough.
func usesStatus(statement *syntax.Stmt) bool {
	switch command := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		return usesStatus(command.X)
	case *syntax.IfClause:
		return len(command.Cond) > 0 && usesStatus(command.Cond[0])
	case *syntax.CallExpr:
		if len(command.Args) == 1 && command.Args[0].Lit() == "exit" {
			return true
		}
	}
	return expands(statement, "PIPESTATUS") || expands(statement, "?") && !onlyPrints(statement)
}

func expands(statement *syntax.Stmt, parameter string) (found bool) {
	syntax.Walk(statement, func(node syntax.Node) bool {
		expansion, ok := node.(*syntax.ParamExp)
		found = found || ok && expansion.Param != nil && expansion.Param.Value == parameter
		return true
	})
	return found
}

// isAwaited reports whether the statements after a background job keep its
// process ID in a variable, and wait for that before they kill anything.
func isAwaited(rest []*syntax.Stmt) bool {
	if len(rest) == 0 || !expands(rest[0], "!") {
		return false
	}
	keep, ok := rest[0].Cmd.(*syntax.CallExpr)
	if !ok || len(keep.Assigns) != 1 {
		return false
	}
	at := slices.IndexFunc(rest, func(statement *syntax.Stmt) bool {
		return runsAny(statement, "kill pkill") || runsAny(statement, "wait") && expands(statement, keep.Assigns[0].Name.Value)
	})
	return at >= 0 && !runsAny(rest[at], "kill pkill")
}

func onlyPrints(statement *syntax.Stmt) bool {
	_, simple := statement.Cmd.(*syntax.CallExpr)
	return simple && len(statement.Redirs) == 0 && runsAny(statement, "echo printf")
}

// operands splits a statement at the given operators.
func operands(statement *syntax.Stmt, operators ...syntax.BinCmdOperator) []*syntax.Stmt {
	binary, ok := statement.Cmd.(*syntax.BinaryCmd)
	if !ok || !slices.Contains(operators, binary.Op) {
		return []*syntax.Stmt{statement}
	}
	return slices.Concat(operands(binary.X, operators...), operands(binary.Y, operators...))
}
