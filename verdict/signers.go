package verdict

import (
	"fmt"
	"slices"
	"strings"

	"example.com/git-twoengines/verdict/advice"
	"example.com/git-twoengines/verdict/record"
)

// trusted reports whether the record may help a commit: always, unless
// signatures are asked for.
func (c *Case) trusted(r record.Record) bool {
	return !slices.ContainsFunc(c.SignersFrom(), func(commit string) bool { return !c.history.Signed(commit, r, c.past) })
}

// SignersFrom lists the commits whose signers files must each list the key of a
// record that counts: the tip, and every commit on the way that changes the signers.
//
// A record names its own tip, so without the others it could name one from
// before signing began or before its key was removed. They bind a commit that has
// not landed as well, so that what check accepts, audit accepts later.
func (c *Case) SignersFrom() []string {
	if c.signersFrom == nil {
		c.signersFrom = []string{}
		if asksForSignatures(c, c.Tip) {
			c.signersFrom = append(c.signersFrom, c.Tip)
		}
		for _, commit := range notable(c) {
			if commit.ID != c.Commit && changesSigners(c, commit) {
				c.signersFrom = append(c.signersFrom, commit.ID)
			}
		}
	}
	return c.signersFrom
}

func asksForSignatures(c *Case, commit string) bool {
	return c.history.Policy(commit).Signing.Signers != ""
}

// changesSigners passes over a broken policy or a file without keys, which can never land.
func changesSigners(c *Case, commit Commit) bool {
	signers := c.history.Signers(commit.ID)
	return listsKeys(signers) && c.history.Policy(commit.ID).Err == nil && !c.Cut &&
		!slices.ContainsFunc(commit.Parents, func(parent string) bool { return c.history.Signers(parent) == signers })
}

func listsKeys(signers string) bool {
	for line := range strings.Lines(strings.TrimPrefix(signers, "\ufeff")) {
		if fields := strings.Fields(line); len(fields) >= 3 && fields[0][0] != '#' {
			return true
		}
	}
	return false
}

// signersProblem stops a commit after which nobody could sign, not even a waiver.
func signersProblem(c *Case) *Problem {
	if !asksForSignatures(c, c.Commit) || listsKeys(c.history.Signers(c.Commit)) {
		return nil
	}
	return c.problem(BadPolicy, advice.ListSigners,
		"the policy's signers file %s is missing or lists no key, so nothing could land after this commit",
		c.history.Policy(c.Commit).Signing.Signers)
}

// signersNotices explains a no that a change of signers on the way may be behind.
func signersNotices(c *Case) []string {
	for _, commit := range slices.Backward(c.SignersFrom()) {
		if commit != c.Tip {
			return []string{fmt.Sprintf("%s changes the signers, so evidence on later commits needs a key that is listed "+
				"before and after it; to replace a key, land that change as a branch's last commit", record.Short(commit))}
		}
	}
	return nil
}
