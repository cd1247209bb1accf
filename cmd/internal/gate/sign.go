package gate

import (
	"cmp"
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
	if g.request.Unsigned {
		return signing{}
	}
	required := verdict.Open(g.history, g.question).SignersFrom()
	return signing{required: required, wanted: len(required) > 0 || g.history.Policy(g.question.Commit).Signing.Signers != ""}
}

// trial is what came of signing a trial message, which finds a key that will not do before costly work.
type trial struct {
	err      error // the key cannot sign, and evidence must be signed
	unlisted error // it signs, but what it signs will not count until the key has landed
}

func (w *Recorder) trySigning(ctx context.Context, namespace string) trial {
	g := w.gate
	signing := w.signing()
	if !signing.wanted {
		return trial{err: g.history.Err()}
	}
	const message = "git twoengines tries the signing key"
	armoured, err := sign.Sign(ctx, g.repo, namespace, message)
	if err != nil && len(signing.required) > 0 {
		return trial{err: fmt.Errorf("only signed evidence counts here, and %w", err)}
	} else if err != nil {
		w.warn("this commit asks for signed evidence from now on, and ", err)
		return trial{}
	}
	seal := sign.Open(message, armoured)
	at := slices.IndexFunc(signing.required, func(commit string) bool { return !g.history.Lists(commit, seal, time.Now()) })
	if err := g.history.Err(); err != nil || at < 0 {
		return trial{err: err}
	}
	commit := signing.required[at]
	return trial{unlisted: hint.Errorf("your signing key is not listed in %s at %s, or has expired, is revoked or may only waive",
		g.history.Policy(commit).Signing.Signers, record.Short(commit)).
		Next("Set user.signingkey to a listed key, or have someone who is listed land a line for yours")}
}

// warnIfUnlisted returns an error only if the key cannot sign at all.
func (w *Recorder) warnIfUnlisted() error {
	if unlisted := w.Unlisted(); unlisted != nil {
		w.warn("a pass or ACCEPT of yours will not count: ", unlisted)
	}
	return w.trial().err
}

// Unlisted says why the passes and reviews that the user signs do not count, or returns nil.
func (w *Recorder) Unlisted() error { return w.trial().unlisted }

// CanWaive returns an error unless the user's waivers would count.
func (w *Recorder) CanWaive(ctx context.Context) error {
	result := w.trial()
	if result.unlisted != nil {
		result = w.trySigning(ctx, sign.WaiverNamespace)
		w.waiversOnly = true
	}
	return cmp.Or(result.err, result.unlisted)
}

// WarnUnlessSigning is CanSign for tests, which are worth running unsigned: a FAIL counts anyway.
func (w *Recorder) WarnUnlessSigning() {
	if err := w.canSign(); err != nil {
		w.warn("a pass will be recorded but will not count: ", err)
	}
}

// sign attaches a signature to a record that could help the commit. A record that cannot be signed
// is still stored, since what it holds against the commit counts. A new waiver holds nothing of that kind.
func (e *Entry) sign(ctx context.Context, r *record.Record) error {
	w := e.recorder
	if !r.WantsSignature() || !w.signing().wanted {
		return nil
	}
	namespace := sign.Namespace
	if w.waiversOnly {
		namespace = sign.WaiverNamespace
	}
	armoured, err := sign.Sign(context.WithoutCancel(ctx), w.gate.repo, namespace, r.SignedBytes())
	switch {
	case err == nil:
		r.Signature = e.addition.Attach(w.gate.repo, armoured)
	case r.Waiver != nil && r.Waiver.Origin == "" && len(w.signing().required) > 0:
		return fmt.Errorf("the waiver cannot be signed: %w", err)
	default:
		w.warn(fmt.Sprintf("the %s is recorded unsigned: ", r.Kind), err)
	}
	return nil
}

func (w *Recorder) warn(lead string, err error) {
	indent := "warning: " + lead
	for line := range strings.SplitSeq(hint.Text(err), "\n") {
		w.gate.console.Notef("%s%s", indent, line)
		indent = "  "
	}
}
