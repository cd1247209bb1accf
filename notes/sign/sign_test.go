package sign

import (
	"crypto/ed25519"
	"crypto/rand"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hiddeco/sshsig"
	"golang.org/x/crypto/ssh"

	"example.com/git-twoengines/notes/git"
	"example.com/git-twoengines/runner/proc"
)

func newKey(t testing.TB, seed byte) ssh.Signer {
	t.Helper()
	signer, err := ssh.NewSignerFromKey(ed25519.NewKeyFromSeed(append(make([]byte, ed25519.SeedSize-1), seed)))
	if err != nil {
		t.Fatal(err)
	}
	return signer
}

func armoured(t testing.TB, key ssh.Signer, namespace, message string) []byte {
	t.Helper()
	signature, err := sshsig.Sign(strings.NewReader(message), key, sshsig.HashSHA512, namespace)
	if err != nil {
		t.Fatal(err)
	}
	return sshsig.Armor(signature)
}

func line(options string, key ssh.Signer) string {
	return fmt.Sprintf("ann@example.com %s %s", options, ssh.MarshalAuthorizedKey(key.PublicKey()))
}

func TestACommitsSignatureIsNoSeal(t *testing.T) {
	key := newKey(t, 1)
	if Open("text", armoured(t, key, Namespace, "text")) == nil {
		t.Error("our own signature does not open")
	}
	if Open("text", armoured(t, key, "git", "text")) != nil {
		t.Error("a signature under another namespace opens")
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(armoured(f, newKey(f, 1), Namespace, "signed"))
	f.Fuzz(func(t *testing.T, signature []byte) {
		if Open("never signed", signature) != nil {
			t.Errorf("%q opens for another message", signature)
		}
	})
}

// An answer is remembered for a whole period, so each edge must be where ssh-keygen has it.
func TestRememberedAnswersAreThoseOfSSHKeygen(t *testing.T) {
	if !proc.Installed("ssh-keygen") {
		t.Skip("needs ssh-keygen")
	}
	start := time.Date(2021, 7, 1, 0, 0, 0, 0, time.UTC) // summer time in many zones
	end := start.AddDate(0, 0, 9)
	key, authority := newKey(t, 1), newKey(t, 2)
	certificate := &ssh.Certificate{
		Key: key.PublicKey(), CertType: ssh.UserCert, ValidPrincipals: []string{"ann@example.com"},
		ValidAfter: uint64(start.Unix()), ValidBefore: uint64(end.Unix()),
	}
	if err := certificate.SignCert(rand.Reader, authority); err != nil {
		t.Fatal(err)
	}
	certified, err := ssh.NewCertSigner(certificate, key)
	if err != nil {
		t.Fatal(err)
	}
	for name, test := range map[string]struct {
		key     ssh.Signer
		signers string
	}{
		"local times": {key, line(`valid-after="20210701",VALID-BEFORE="202107100000"`, key)},
		"a gap":       {key, line(`valid-before="20210701000000Z"`, key) + line(`valid-after="20210710Z"`, key)},
		"certificate": {certified, line("cert-authority", authority)},
	} {
		t.Run(name, func(t *testing.T) {
			seal, signers := Open("text", armoured(t, test.key, Namespace, "text")), NewSigners(&git.Repo{}, test.signers)
			seen := map[bool]bool{}
			for _, edge := range []time.Time{start, end} {
				for _, shift := range []time.Duration{-48 * time.Hour, -time.Second, 0, time.Second, 48 * time.Hour} {
					at := edge.Add(shift)
					got, err := signers.Allow(t.Context(), seal, at)
					want, askErr := signers.ask(t.Context(), seal, at)
					if err != nil || askErr != nil || got != want {
						t.Errorf("at %s: remembered %v (%v), ssh-keygen says %v (%v)", at, got, err, want, askErr)
					}
					seen[want] = true
				}
			}
			if len(seen) != 2 {
				t.Errorf("ssh-keygen gave one answer throughout: %v", seen)
			}
		})
	}
}
