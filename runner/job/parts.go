package job

import (
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// part is a piece of a command whose exit status the shell drops:
// one before a ';' or a line end, the end of a loop's body, a job started with '&',
// or the tests themselves before '|| true'.
type part struct {
	// text is never shortened or escaped, since a secret in it could then not be masked.
	text string
	// guarded means that its status counts only after a note of its start.
	guarded bool
	// mustEnd marks tests in the background, which the command may leave running.
	mustEnd bool
	// excused marks the tests before a '||'.
	excused bool
	// retried marks tests that a loop runs until they pass, so that only the last try counts.
	retried bool
}

// insertion is shell text to put into the command at an offset.
type insertion struct {
	at   uint
	text string
}

// partFinder finds the parts of a command, and the calls of noteFunction that
// make each tell how it ended. The command's own text stays as it is.
type partFinder struct {
	command string
	// waits and stops say what the command does with its background jobs.
	waits, stops bool
	// functions holds the bodies of those that were declared and not yet called.
	functions  map[string]*syntax.Stmt
	parts      []part
	insertions []insertion
}

// findParts finds none in a command that it cannot parse; bash then reports the mistake.
// Only tests may not be excused by '|| true'.
func findParts(command string, ofTests bool) ([]part, []insertion) {
	file, err := parse(command)
	if err != nil {
		return nil, nil
	}
	f := &partFinder{command: command, waits: runsAny(file, "wait"), functions: map[string]*syntax.Stmt{}}
	// The text is searched, since the kill may be in the quotes of a trap, or in a script that is given $!.
	f.stops = strings.Contains(command, "kill") || strings.Contains(command, "$!") && !f.waits
	f.list(file.Stmts, syntax.Pos{})
	if ofTests {
		f.excusedTests(file)
	}
	return f.parts, f.insertions
}

func parse(command string) (*syntax.File, error) {
	return syntax.NewParser().Parse(strings.NewReader(command), "")
}

// list goes through statements that run in turn. The last one's status is the
// list's own, unless the list is the body of a loop that ends at loopEnd.
func (f *partFinder) list(statements []*syntax.Stmt, loopEnd syntax.Pos) {
	for i, statement := range statements {
		last := i == len(statements)-1
		switch {
		case statement.Background:
			f.background(statement, statements[i+1:])
		case last && loopEnd.IsValid():
			f.foreground(statement, loopEnd)
		case !last && !usesStatus(statements[i+1]):
			f.foreground(statement, statements[i+1].Pos())
		default:
			f.inside(statement)
		}
	}
}

// inside looks for lists in a statement. It leaves out conditions, the loops that
// try until something works, and both sides of '||': there a failure may be meant.
func (f *partFinder) inside(statement *syntax.Stmt) {
	switch command := statement.Cmd.(type) {
	case *syntax.FuncDecl:
		f.functions[command.Name.Value] = command.Body
	case *syntax.CallExpr:
		f.insideFunction(command)
	case *syntax.Block:
		f.list(command.Stmts, syntax.Pos{})
	case *syntax.Subshell:
		f.list(command.Stmts, syntax.Pos{})
	case *syntax.BinaryCmd:
		if command.Op != syntax.OrStmt {
			f.inside(command.X)
			f.inside(command.Y)
		}
	case *syntax.IfClause:
		for branch := command; branch != nil; branch = branch.Else {
			f.list(branch.Then, syntax.Pos{})
		}
	case *syntax.CaseClause:
		for _, item := range command.Items {
			f.list(item.Stmts, syntax.Pos{})
		}
	case *syntax.ForClause:
		if runsAny(command, "break") {
			f.retriedTests(command.Do)
		} else {
			f.list(command.Do, command.DonePos)
		}
	case *syntax.WhileClause:
		if len(command.Cond) > 0 && runsAny(command.Cond[0], "read") && !runsAny(command, "break") {
			f.list(command.Do, command.DonePos)
		}
	}
}

func (f *partFinder) insideFunction(call *syntax.CallExpr) {
	if len(call.Args) == 0 {
		return
	}
	name := call.Args[0].Lit()
	if body := f.functions[name]; body != nil {
		delete(f.functions, name)
		f.inside(body)
	}
}

// retriedTests notes each try of "npm test && break".
func (f *partFinder) retriedTests(body []*syntax.Stmt) {
	for i, statement := range body[:max(len(body)-1, 0)] {
		and, ok := statement.Cmd.(*syntax.BinaryCmd)
		if ok && and.Op == syntax.AndStmt && runsAny(and.Y, "break") && isNamed(and.X, testWords) && !isHousekeeping(and.X) {
			id := f.add(part{text: f.text(and.X), retried: true})
			f.insert(and.Y.Pos(), "%s %d 0 && ", noteFunction, id)
			f.insert(body[i+1].Pos(), "%s %d $? && :; ", noteFunction, id)
		}
	}
}

// foreground notes a statement's status just before what follows it, which is after any here-document.
func (f *partFinder) foreground(statement *syntax.Stmt, next syntax.Pos) {
	if isHousekeeping(statement) && !isAssertion(statement) {
		f.inside(statement)
		return
	}
	id := f.addGuarded(statement, part{})
	f.inside(statement)
	if !statement.Semicolon.IsValid() && statement.End().Line() == next.Line() { // as in "fi done"
		f.insert(next, "\n")
	}
	// "&& :" keeps set -e from ending the shell where the statement itself did not.
	f.insert(next, "%s %d %s && :; ", noteFunction, id, statusesOf(statement))
}

// background puts a job in a subshell that notes its status. A server is left alone: the
// command may kill it by its process ID, and how it ends says nothing about the tests.
func (f *partFinder) background(statement *syntax.Stmt, rest []*syntax.Stmt) {
	tests, server := isNamed(statement, testWords), isNamed(statement, serverWords)
	mayBeStopped := f.stops && (server || !tests && !isAwaited(rest) || !f.waits)
	if isHousekeeping(statement) || mayBeStopped || server && !f.waits {
		return
	}
	id := f.add(part{text: f.text(statement), mustEnd: tests && !server})
	f.insert(statement.Pos(), "%[1]s %[2]d %[3]s && :; ( trap '%[1]s %[2]d $?' EXIT; ( ", noteFunction, id, started)
	f.inside(statement)
	f.insert(statement.Semicolon, " ) ) ")
}

// excusedTests notes the status that "|| true" drops from the last thing that could be a test,
// if that is named like tests or is the only one. Any other part may fail in this way.
func (f *partFinder) excusedTests(file *syntax.File) {
	all := possibleTests(file)
	syntax.Walk(file, func(node syntax.Node) bool {
		or, ok := node.(*syntax.BinaryCmd)
		if !ok || or.Op != syntax.OrStmt || or.X.Negated || !isHousekeeping(or.Y) || usesStatus(or.Y) {
			return true
		}
		own := possibleTests(or.X)
		if len(own) > 0 && own[len(own)-1] == all[len(all)-1] && (len(own) == len(all) || isNamed(own[len(own)-1], testWords)) {
			f.insert(or.Y.Pos(), "%s %d %s || ", noteFunction, f.addGuarded(or.X, part{excused: true}), statusesOf(or.X))
		}
		return false
	})
}

// addGuarded adds a statement as p, with a note of its start if a guard may keep it from running.
func (f *partFinder) addGuarded(statement *syntax.Stmt, p part) (id int) {
	work := afterGuards(statement)
	p.text, p.guarded = f.text(statement), work.Pos() != statement.Pos()
	id = f.add(p)
	if p.guarded {
		f.insert(work.Pos(), "%s %d %s && ", noteFunction, id, started)
	}
	return id
}

func (f *partFinder) add(p part) (id int) {
	f.parts = append(f.parts, p)
	return len(f.parts) - 1
}

func (f *partFinder) insert(at syntax.Pos, format string, args ...any) {
	f.insertions = append(f.insertions, insertion{at.Offset(), fmt.Sprintf(format, args...)})
}

func (f *partFinder) text(statement *syntax.Stmt) string {
	text := f.command[statement.Pos().Offset():statement.End().Offset()]
	text, _, _ = strings.Cut(text, "\n")
	return strings.TrimRight(text, ";& ")
}

// statusesOf gives the shell words for a statement's status. In a pipeline, that
// of a filter does not count: grep fails when it finds no "FAILED".
func statusesOf(statement *syntax.Stmt) string {
	stages := operands(statement, syntax.Pipe, syntax.PipeAll)
	if len(stages) == 1 || isAssertion(statement) {
		return "$?"
	}
	var statuses []string
	for i, stage := range stages {
		if !isHousekeeping(stage) {
			statuses = append(statuses, fmt.Sprintf("${PIPESTATUS[%d]}", i))
		}
	}
	return strings.Join(statuses, " ")
}

// afterGuards returns where the work starts in a statement such as "[ -d web ] && npm test".
func afterGuards(statement *syntax.Stmt) *syntax.Stmt {
	for _, step := range operands(statement, syntax.AndStmt) {
		if !isGuard(step) {
			return step
		}
	}
	return statement
}
