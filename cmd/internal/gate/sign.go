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

func (w *Recorder) readSigning() signing {
	g := w.gate
	required := verdict.Open(g.history, g.question).SignersFrom()
	return signing{required: required, wanted: len(required) > 0 || g.history.Policy(g.question.Commit).Signing.Signers != ""}
}

// trySigning signs a trial message, so that a key that will not do is found
// before costly work. It returns an error if evidence must be signed and cannot
// be. An unlisted key gets a warning: its evidence counts once the key has landed.
func (w *Recorder) trySigning(ctx context.Context) error {
	g := w.gate
	signing := w.signing()
	if !signing.wanted {
		return g.history.Err()
	}
	const trial = "git twoengines tries the signing key"
	armoured, err := sign.Sign(ctx, g.repo, trial)
	if err != nil && len(signing.required) > 0 {
		return fmt.Errorf("only signed evidence counts here, and %w", err)
	} else if err != nil {
		w.warn("this commit asks for signed evidence from now on, and ", err)
		return nil
	}
	seal := sign.Open(trial, armoured)
	unlisted := func(commit string) bool { return !g.history.Lists(commit, seal, time.Now()) }
	if at := slices.IndexFunc(signing.required, unlisted); at >= 0 && g.history.Err() == nil {
		commit := signing.required[at]
		g.console.Notef("warning: a pass, ACCEPT or waiver of yours will not count: your signing key is not listed in %s at %s, or has expired or is revoked",
			g.history.Policy(commit).Signing.Signers, record.Short(commit))
		g.console.Notef("  Set user.signingkey to a listed key, or have someone who is listed land a line for yours")
	}
	return g.history.Err()
}

// WarnUnlessSigning is trySigning for tests, which are worth running unsigned: a FAIL counts anyway.
func (w *Recorder) WarnUnlessSigning() {
	if err := w.canSign(); err != nil {
		w.warn("a pass will be recorded but will not count: ", err)
	}
}

// sign attaches a signature to a record that could help the commit. A record
// that cannot be signed is still stored, since what it holds against the commit counts.
func (e *Entry) sign(ctx context.Context, r *record.Record) {
	if !r.WantsSignature() || !e.recorder.signing().wanted {
		return
	}
	armoured, err := sign.Sign(context.WithoutCancel(ctx), e.recorder.gate.repo, r.SignedBytes())
	if err != nil {
		e.recorder.warn(fmt.Sprintf("the %s is recorded unsigned: ", r.Kind), err)
		return
	}
	r.Signature = e.Attach(armoured)
}

func (w *Recorder) warn(lead string, err error) {
	indent := "warning: " + lead
	for line := range strings.SplitSeq(hint.Text(err), "\n") {
		w.gate.console.Notef("%s%s", indent, line)
		indent = "  "
	}
}
