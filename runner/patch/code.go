package patch

import (
	"bytes"
	"slices"
)

// codeMarks are found in scripts, and not in what real images, fonts and
// documents say of themselves: names, licences, XML and the objects of a PDF.
var codeMarks = []string{"#!/", "<?php", "<?= ", "<?=$", "<?=`", "<script", " && ", " || ", " | ", "${IFS"}

// commands start a line of a script, and no sentence.
var commands = []string{
	"bash", "cat", "cd", "chmod", "cp", "curl", "echo", "eval", "exec", "export", "git", "import", "mv", "nc", "node",
	"perl", "php", "powershell", "printf", "python", "python3", "require", "rm", "ruby", "scp", "sh", "ssh", "sudo", "wget",
}

// operands follow the name of a command or variable.
var operands = []string{" /", " ./", " ~", " $", ` "$`, " >", " = ", " := "}

// findCode returns where a run of text first reads like code, or -1.
func findCode(run []byte) int {
	for at := range run {
		if startsWithAny(run[at:], codeMarks) {
			return at
		}
		inName := at > 0 && (isNameByte(run[at-1]) || run[at-1] == '/') // the names of a PDF start with a slash
		if !inName && startsStatement(run[at:]) {
			return at
		}
	}
	return -1
}

// startsStatement reports whether text starts with a call, a command or an assignment.
func startsStatement(text []byte) bool {
	const shortestCall = 4
	length := 0
	for length < len(text) && isNameByte(text[length]) {
		length++
	}
	name, rest := text[:length], text[length:]
	switch {
	case length < 2 || len(rest) < 2 || !isLower(name[0]) || !isLower(name[1]):
		return false
	case rest[0] == '(':
		return length >= shortestCall && isLower(name[2]) && !bytes.HasPrefix(rest, []byte("(s)"))
	case rest[0] == '=':
		return startsWithAny(rest, []string{"=$(", "=`"})
	case rest[0] != ' ':
		return false
	}
	flag, hasFlag := bytes.CutPrefix(rest, []byte(" -"))
	flag = bytes.TrimPrefix(flag, []byte("-"))
	return hasFlag && len(flag) > 0 && isLower(flag[0]) || startsWithAny(rest, operands) || slices.Contains(commands, string(name))
}

func startsWithAny(text []byte, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool {
		return len(text) >= len(prefix) && text[0] == prefix[0] && string(text[:len(prefix)]) == prefix
	})
}

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }

func isNameByte(c byte) bool { return isLower(c|0x20) || '0' <= c && c <= '9' || c == '_' }
