package sign

import (
	"context"
	"os"
	"strings"
	"time"

	"github.com/hiddeco/sshsig"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/proc"
	"example.com/git-twoengines/verdict/hint"
)

// Seal is a signature that fits its message. It says nothing yet about whose key made it.
type Seal struct {
	message   string
	signature *sshsig.Signature
	key       string
}

// Open returns the seal, or nil unless armoured is a signature of ours over message.
func Open(message string, armoured []byte) *Seal {
	signature, err := sshsig.Unarmor(armoured)
	if err != nil || signature.Namespace != Namespace && signature.Namespace != WaiverNamespace {
		return nil
	}
	text := strings.NewReader(message)
	if sshsig.Verify(text, signature, signature.PublicKey, signature.HashAlgorithm, signature.Namespace) != nil {
		return nil
	}
	return &Seal{message: message, signature: signature, key: string(signature.PublicKey.Marshal())}
}

// Covers reports whether there is a seal, and it is on message.
func (s *Seal) Covers(message string) bool { return s != nil && s.message == message }

// WaiversOnly reports whether the seal counts on no other record than a waiver.
func (s *Seal) WaiversOnly() bool { return s.signature.Namespace == WaiverNamespace }

// Signers is an OpenSSH allowed_signers file. It is not safe for concurrent use.
type Signers struct {
	repo    *git.Repo
	text    string
	turns   []time.Time
	answers map[question]bool
}

// question stands for every seal of one key in a period during which no key starts or expires.
type question struct {
	key, namespace string
	period         int
}

// NewSigners reads the text of a signers file, as any editor may have saved it.
func NewSigners(repo *git.Repo, text string) *Signers {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	return &Signers{repo: repo, text: text, turns: turningPoints(text), answers: map[question]bool{}}
}

// Allow reports whether the seal's key was listed and valid at the given time, and is not revoked.
func (s *Signers) Allow(ctx context.Context, seal *Seal, at time.Time) (bool, error) {
	if seal == nil {
		return false, nil
	}
	period := passed(s.turns, at) + passed(certificateTurns(seal.signature.PublicKey), at)
	q := question{key: seal.key, namespace: seal.signature.Namespace, period: period}
	allowed, known := s.answers[q]
	if known {
		return allowed, nil
	}
	allowed, err := s.ask(ctx, seal, at)
	if err == nil {
		s.answers[q] = allowed
	}
	return allowed, err
}

// ask goes about it as git does: find the key's principals, then verify as one of them.
func (s *Signers) ask(ctx context.Context, seal *Seal, at time.Time) (bool, error) {
	revocations, err := s.revocations(ctx)
	if err != nil {
		return false, err
	}
	// Armoured afresh: the answer holds for the key, so it must not turn on how this one was wrapped.
	tool, err := newKeygen(ctx, s.repo, map[string]string{"signers": s.text, "signature": string(sshsig.Armor(seal.signature))})
	if err != nil {
		return false, err
	}
	defer tool.close()
	common := []string{"-f", "signers", "-s", "signature", "-Overify-time=" + at.UTC().Format(stampLayout) + "Z"}
	principals, err := tool.run(ctx, proc.Brief, "", append([]string{"-Y", "find-principals"}, common...)...)
	for principal := range strings.Lines(principals) {
		args := append([]string{"-Y", "verify", "-n", seal.signature.Namespace, "-I", strings.TrimRight(principal, "\r\n")}, common...)
		if _, err = tool.run(ctx, proc.Brief, seal.message, append(args, revocations...)...); err == nil {
			return true, nil
		}
	}
	const refused = 255 // any other failure is no answer
	switch {
	case proc.Status(err) != refused:
		return false, err
	case strings.Contains(err.Error(), "verify-time"):
		return false, hint.For(err).Next("Install OpenSSH 9.1 or newer")
	}
	return false, nil
}

// revocations returns the options that name the revoked keys. Git goes on
// without a list it cannot find; that would let a revoked key count.
func (s *Signers) revocations(ctx context.Context) ([]string, error) {
	file, err := s.repo.ConfigPath(ctx, "gpg.ssh.revocationfile")
	if file == "" {
		return nil, err
	}
	if _, err := os.Stat(file); err != nil {
		return nil, hint.Errorf("the list of revoked keys cannot be read: %w", err).
			Next("Restore it, or correct git config gpg.ssh.revocationFile")
	}
	return []string{"-r", file}, nil
}
