package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/git-twoengines/notes/sign"
	"example.com/git-twoengines/verdict"
	"example.com/git-twoengines/verdict/hint"
	"example.com/git-twoengines/verdict/record"
)

// signing is what the policies ask of the evidence on the gate's commit.
type signing struct {
	required []string // the commits whose signers files must list our key
	wanted   bool     // also for a commit that brings in signing, whose successors will need it
}

func (g *Gate) readSigning() signing {
	required := verdict.Open(g.History, g.Question).SignersFrom()
	return signing{required: required, wanted: len(required) > 0 || g.History.Policy(g.Question.Commit).Signing.Signers != ""}
}

// trySigning signs a trial message, so that a key that will not do is found
// before costly work. It returns an error if evidence must be signed and cannot
// be. An unlisted key gets a warning: its evidence counts once the key has landed.
func (g *Gate) trySigning(ctx context.Context) error {
	signing := g.signing()
	if !signing.wanted {
		return g.History.Err()
	}
	const trial = "git twoengines tries the signing key"
	armoured, err := sign.Sign(ctx, g.Repo, trial)
	if err != nil && len(signing.required) > 0 {
		return fmt.Errorf("only signed evidence counts here, and %w", err)
	} else if err != nil {
		g.warn("this commit asks for signed evidence from now on, and ", err)
		return nil
	}
	seal := sign.Open(trial, armoured)
	unlisted := func(commit string) bool { return !g.History.Lists(commit, seal, time.Now()) }
	if at := slices.IndexFunc(signing.required, unlisted); at >= 0 && g.History.Err() == nil {
		commit := signing.required[at]
		g.console.Notef("warning: a pass, ACCEPT or waiver of yours will not count: your signing key is not listed in %s at %s, or has expired or is revoked",
			g.History.Policy(commit).Signing.Signers, record.Short(commit))
		g.console.Notef("  Set user.signingkey to a listed key, or have someone who is listed land a line for yours")
	}
	return g.History.Err()
}

// warnUnlessSigning is trySigning for tests, which are worth running unsigned: a FAIL counts anyway.
func (g *Gate) warnUnlessSigning() {
	if err := g.canSign(); err != nil {
		g.warn("a pass will be recorded but will not count: ", err)
	}
}

// sign attaches a signature to a record that could help the commit. A record
// that cannot be signed is still stored, since what it holds against the commit counts.
func (e *entry) sign(ctx context.Context, r *record.Record) {
	if !r.WantsSignature() || !e.gate.signing().wanted {
		return
	}
	armoured, err := sign.Sign(context.WithoutCancel(ctx), e.gate.Repo, r.SignedBytes())
	if err != nil {
		e.gate.warn(fmt.Sprintf("the %s is recorded unsigned: ", r.Kind), err)
		return
	}
	r.Signature = e.addition.Attach(e.gate.Repo, armoured)
}

func (g *Gate) warn(lead string, err error) {
	indent := "warning: " + lead
	for line := range strings.SplitSeq(hint.Text(err), "\n") {
		g.console.Notef("%s%s", indent, line)
		indent = "  "
	}
}
