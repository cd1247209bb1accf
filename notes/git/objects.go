package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"example.com/git-twoengines/runner/proc"
)

// MaxObject is the size of the largest object that is read into memory.
const MaxObject = 16 << 20

// Git sends a loose object that is shorter than its header says, and then waits as we do.
const stall = time.Minute

var errStalled = errors.New("git cat-file stopped in the middle of an object, which may be corrupt")

// Object is git's answer for one name.
type Object struct {
	ID   string // empty if the name gave no object
	Kind string
	Size int64
	Data []byte // nil above MaxObject
}

// objectReader is one `git cat-file` that answers every read of a command.
type objectReader struct {
	mu       sync.Mutex
	requests *os.File
	replies  *stream
	broken   error
}

func (s site) startObjectReader(ctx context.Context) (*objectReader, error) {
	childIn, requests, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childIn.Close()
	// It outlasts an interrupt by a moment, so that a paid answer can still be stored.
	lingering, stop := context.WithCancel(context.WithoutCancel(ctx))
	context.AfterFunc(ctx, func() { time.AfterFunc(5*time.Second, stop) })
	replies, err := s.startStream(lingering, call{args: []string{"cat-file", "--batch-command", "--buffer", "-z"}, stdin: childIn})
	if err != nil {
		return nil, errors.Join(err, requests.Close())
	}
	return &objectReader{requests: requests, replies: replies}, nil
}

// wait ends git and returns its last words, which explain a reply that broke off.
func (o *objectReader) wait() error {
	_ = o.requests.Close()
	return o.replies.wait()
}

// close does not wait: git only reads, and ends when its input does.
func (o *objectReader) close() {
	_ = o.requests.Close()
	go func() { _ = o.wait() }()
}

// ask sends all names at once, so that many objects cost one round trip.
func (o *objectReader) ask(verb string, names []string) ([]Object, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.broken != nil || len(names) == 0 {
		return nil, o.broken
	}
	var request strings.Builder
	request.Grow((len(names) + 1) * (len(verb) + len(names[0]) + 2))
	for _, name := range names {
		if strings.ContainsRune(name, 0) {
			return nil, fmt.Errorf("%q is not a name git can look up", name)
		}
		for _, part := range [...]string{verb, " ", name, "\x00"} {
			request.WriteString(part)
		}
	}
	// With --buffer, git reads up to the flush before it answers.
	request.WriteString("flush\x00")
	_, err := o.requests.WriteString(request.String())
	objects := make([]Object, len(names))
	for i := 0; i < len(names) && err == nil; i++ {
		objects[i], err = o.reply(names[i], verb == "contents")
	}
	if err != nil {
		o.broken = o.wait()
		if errors.Is(err, os.ErrDeadlineExceeded) {
			o.broken = errStalled
		}
		return nil, o.broken
	}
	return objects, nil
}

func (o *objectReader) reply(name string, withData bool) (Object, error) {
	header, err := o.replies.lines.ReadString('\n')
	if err != nil {
		return Object{}, err
	}
	fields := strings.Fields(header)
	// For a name it cannot find, git echoes the name, line breaks and all.
	if first, _, multiline := strings.Cut(name, "\n"); multiline && header == first+"\n" {
		if _, err = o.replies.lines.Discard(len(name) - len(header)); err == nil {
			_, err = o.replies.lines.ReadString('\n')
		}
		return Object{}, err
	}
	if len(fields) != 3 {
		return Object{}, nil
	}
	size, err := strconv.ParseInt(fields[2], 10, 64)
	if err != nil {
		return Object{}, nil //nolint:nilerr // the last word is "missing" or "ambiguous"
	}
	object := Object{ID: fields[0], Kind: fields[1], Size: size}
	if withData && size <= MaxObject && int64(o.replies.lines.Buffered()) <= size {
		_ = o.replies.pipe.SetReadDeadline(time.Now().Add(stall))
		defer func() { _ = o.replies.pipe.SetReadDeadline(time.Time{}) }()
	}
	switch {
	case !withData:
	case size > MaxObject:
		_, err = io.CopyN(io.Discard, o.replies.lines, size+1)
	default:
		data := make([]byte, size+1)
		_, err = io.ReadFull(o.replies.lines, data)
		object.Data = data[:size]
	}
	return object, err
}

// Lookup resolves names without reading content.
func (r *Repo) Lookup(names ...string) ([]Object, error) { return r.objects.ask("info", names) }

// Read returns objects that must exist: a missing one is damage, not absence.
func (r *Repo) Read(ids ...string) ([]Object, error) {
	objects, err := r.ReadSmall(ids...)
	for i, object := range objects {
		if object.Data == nil {
			return nil, fmt.Errorf("object %s has %d bytes, above the limit of %d", ids[i], object.Size, MaxObject)
		}
	}
	return objects, err
}

// ReadSmall is Read, except that an object above MaxObject comes without its data.
func (r *Repo) ReadSmall(ids ...string) ([]Object, error) {
	objects, err := r.objects.ask("contents", ids)
	for i, object := range objects {
		if !r.intact(object) {
			return nil, fmt.Errorf("object %s is missing or corrupt", ids[i])
		}
	}
	return objects, err
}

// intact checks what cat-file does not: that the content is the one its id stands for.
func (r *Repo) intact(object Object) bool {
	return object.ID != "" && (object.Data == nil || r.HashObject(object.Kind, object.Data) == object.ID)
}

// ResolveCommit returns the id of the commit that rev names, or "" if there is none.
func (r *Repo) ResolveCommit(rev string) (string, error) {
	// Two steps, since a suffix would change what a rev such as ":/text" means.
	found, err := r.Lookup(rev)
	if err == nil && found[0].Kind == "tag" {
		found, err = r.Lookup(found[0].ID + "^{}")
	}
	if err != nil || found[0].Kind != "commit" {
		return "", err
	}
	return found[0].ID, nil
}

// CopyBlob writes a blob of any size, as Lookup described it.
func (r *Repo) CopyBlob(ctx context.Context, w io.Writer, blob Object) error {
	if blob.Size > MaxObject {
		_, err := r.run(ctx, call{args: []string{"cat-file", "blob", blob.ID}, stdout: w, mode: proc.Brief})
		return err
	}
	objects, err := r.Read(blob.ID)
	if err == nil {
		_, err = w.Write(objects[0].Data)
	}
	return err
}
