// Package remote exchanges evidence with other repositories.
//
// Taking in adds a remote's lines to the local ref and ignores deletions.
// Sending builds one commit on the remote's own tip, with only the lines that
// a selector lets through: the local ref and its history hold reviews of private
// work, and never leave the clone.
package remote

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"example.com/git-twoengines/notes"
	"example.com/git-twoengines/notes/git"
)

// ShareKey is the setting that switches sharing on. A hooks folder may serve clones that never asked for it.
const ShareKey = "twoengines.share"

// Remote is a configured remote or a URL.
type Remote struct {
	source  peer   // where git fetches from
	targets []peer // where git pushes to
}

// peer is one other repository.
type peer struct {
	repo *git.Repo
	// name is set if the remote-tracking branches of that remote describe this repository.
	name     string
	url      string
	address  string // what git is given: a name brings the remote's settings along
	tracking string // the ref that holds its notes as last seen
}

// Open looks a remote up, without the network. Anything but the name of a
// configured remote is taken for a URL, as git does.
func Open(ctx context.Context, repo *git.Repo, name string) (*Remote, error) {
	if !slices.Contains(repo.Config.Remotes(), name) {
		p := peerAt(repo, name)
		return &Remote{source: p, targets: []peer{p}}, nil
	}
	urls := repo.Config.All("remote." + name + ".url")
	r := &Remote{source: peer{repo: repo, name: name, url: urls[0], address: name, tracking: notes.TrackingRef(name)}}
	pushesElsewhere := func(s git.Setting) bool {
		return s.Key == "remote."+name+".pushurl" || strings.HasSuffix(s.Key, ".pushinsteadof")
	}
	if len(urls) == 1 && !slices.ContainsFunc(repo.Config, pushesElsewhere) {
		r.targets = []peer{r.source}
		return r, nil
	}
	fetchURL, pushURLs, err := repo.RemoteURLs(ctx, name)
	for _, pushURL := range pushURLs {
		target := peerAt(repo, pushURL)
		if pushURL == fetchURL {
			target.name, target.tracking = name, r.source.tracking
			if len(pushURLs) == 1 {
				target = r.source
			}
		}
		r.targets = append(r.targets, target)
	}
	return r, err
}

func peerAt(repo *git.Repo, url string) peer {
	return peer{repo: repo, url: url, address: url, tracking: notes.TrackingRef("url-" + digest(url))}
}

func digest(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }

// Refspec makes plain `git fetch` bring a remote's evidence. The pattern keeps
// git from failing while the remote has none.
func Refspec(name string) string { return "+" + notes.Ref + "*:" + notes.TrackingRef(name) + "*" }

// FetchesEvidence reports whether the named remote has that refspec.
func FetchesEvidence(config git.Config, name string) bool {
	return slices.Contains(config.FetchRefspecs(name), git.Refspec(Refspec(name)))
}

// String names the remote for people.
func (r *Remote) String() string { return r.source.String() }

func (p peer) String() string { return Shown(p.address) }

// Shown is a remote's name or URL without any password or token in it.
func Shown(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.User != nil && parsed.Scheme != "ssh" {
		parsed.User = nil
		return parsed.String()
	}
	return address
}

// tips are the notes commits on both sides; "" stands for none.
type tips struct {
	Local  string `json:"local"`
	Remote string `json:"remote"`
}

// readTips reads the notes commits and the remote-tracking branches as they stand in this clone.
func (p peer) readTips(ctx context.Context) (tips, []git.Ref, error) {
	patterns := []string{notes.Ref, p.tracking}
	if p.name != "" {
		patterns = append(patterns, git.TrackingRef(p.name, ""))
	}
	refs, err := p.repo.Refs(ctx, patterns...)
	return tips{Local: git.FindRef(refs, notes.Ref).ID, Remote: git.FindRef(refs, p.tracking).ID}, refs, err
}

// committer is the user. Copying lines vouches for nothing, so a CI job needs no identity for it.
func committer(ctx context.Context, repo *git.Repo) string {
	if identity, err := repo.Identity(ctx); err == nil {
		return identity
	}
	return "git twoengines <>"
}

// Shared returns the evidence that the remote had when it was last pushed to. It uses no network.
func (r *Remote) Shared(ctx context.Context) (*notes.Store, error) {
	now, _, err := r.targets[0].readTips(ctx)
	return notes.At(r.source.repo, now.Remote), err
}

// Unshared counts the records on commits that the remote did not have when it
// was last seen. It uses no network and reads only the notes on those commits.
func (r *Remote) Unshared(ctx context.Context, commits ...string) (int, error) {
	unshared := map[string]bool{}
	for _, target := range r.targets {
		now, _, err := target.readTips(ctx)
		if err != nil {
			return 0, err
		}
		_, err = diffNotes(target.repo, now.Local, now.Remote, commits, func(diffs []noteDiff) error {
			for _, diff := range diffs {
				for _, line := range diff.lines {
					info := classify(diff.object, line)
					staysHere := len(info.record.WordsFrom) > 0 && diff.taking.Has(info.wordless) || diff.isRedacted(target.repo, line)
					if info.record.ID != "" && info.commit == diff.object && isCounted(line) && !staysHere {
						unshared[info.record.ID] = true
					}
				}
			}
			return nil
		})
		if err != nil {
			return 0, err
		}
	}
	return len(unshared), nil
}
