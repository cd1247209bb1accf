//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// A speaker is one engine in one role.
type speaker struct{ engine, role string }

// reply is what the model does with one request.
type reply struct {
	kind    string // the last one that the script named
	parts   []part
	tokens  int // of input
	status  int
	message string // of the status
}

// part is a message or a tool call within a reply.
type part struct{ kind, tool, text string }

type conversation struct {
	queue    []reply
	always   *reply
	requests []string
}

// mock plays the clients' APIs, and a proxy that refuses everything.
type mock struct {
	mu            sync.Mutex
	conversations map[speaker]*conversation
	served        int
	faults        []string
}

func newMock() *mock {
	m := &mock{conversations: map[speaker]*conversation{}}
	for _, c := range clients() {
		for _, role := range []string{"reviewer", "builder"} {
			m.conversations[speaker{c.name, role}] = &conversation{}
		}
	}
	return m
}

func (m *mock) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodConnect || r.URL.IsAbs() {
		http.Error(w, "the tests have no network", http.StatusForbidden)
		return
	}
	if r.Method != http.MethodPost {
		http.NotFound(w, r) // the CLIs' probes for optional services
		return
	}
	body, _ := io.ReadAll(r.Body)
	var asked struct {
		Model  string
		Stream bool
		Tools  []struct{ Name string }
		Text   struct{ Format struct{ Name string } }
	}
	if err := json.Unmarshal(body, &asked); err != nil {
		m.refuse(w, "a request to %s is not JSON: %v", r.URL.Path, err)
		return
	}
	i := slices.IndexFunc(clients(), func(c client) bool { return strings.HasPrefix(r.URL.Path, c.path) })
	if i < 0 {
		m.refuse(w, "a request went to %s", r.URL.Path)
		return
	}
	c, request := clients()[i], "Path: "+r.URL.Path+"\n"+describe(r.Header, body)
	who := speaker{c.name, "builder"}
	if asked.Text.Format.Name != "" || slices.Contains(asked.Tools, struct{ Name string }{answerTool}) ||
		strings.Contains(request, "object that fits this schema") || c.name == "custom" {
		who.role = "reviewer"
	}
	next, id, ok := m.take(who, request)
	next.parts = c.inOwnTerms(next.parts, request)
	switch {
	case !ok:
		m.refuse(w, "no reply was queued for the %s %s", who.engine, who.role)
	case next.kind == "hang":
		<-r.Context().Done()
	case next.kind == "status":
		writeError(w, next.status, next.message)
	default:
		c.play(stream{w: w, id: id, model: asked.Model, streamed: asked.Stream}, next)
	}
}

func (m *mock) take(who speaker, request string) (next reply, id int, ok bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.served++
	c := m.conversations[who]
	c.requests = append(c.requests, request)
	switch {
	case len(c.queue) > 0:
		next, c.queue = c.queue[0], c.queue[1:]
		return next, m.served, true
	case c.always != nil:
		return *c.always, m.served, true
	}
	return reply{}, 0, false
}

func (m *mock) refuse(w http.ResponseWriter, format string, args ...any) {
	m.mu.Lock()
	defer m.mu.Unlock()
	fault := fmt.Sprintf(format, args...)
	m.faults = append(m.faults, fault)
	writeError(w, http.StatusBadRequest, "mock: "+fault)
}

func (m *mock) enqueue(who speaker, next reply, always bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	c := m.conversations[who]
	if c.always = nil; always {
		c.always = &next
		return
	}
	c.queue = append(c.queue, next)
}

// drain returns the requests that arrived since it was last called.
func (m *mock) drain(who speaker) (requests []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	c := m.conversations[who]
	requests, c.requests = c.requests, nil
	return requests
}

// surprises lists where the CLIs did not do what the script foresaw.
func (m *mock) surprises() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	found := slices.Clone(m.faults)
	for who, c := range m.conversations {
		for _, unused := range c.queue {
			found = append(found, fmt.Sprintf("the %s %s never asked for its %s reply", who.engine, who.role, unused.kind))
		}
	}
	return found
}

// describe spells out a request so that patterns need no JSON escapes.
func describe(header http.Header, body []byte) string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(header)) {
		fmt.Fprintf(&text, "%s: %s\n", name, header.Get(name))
	}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				walk(path+"."+key, value[key])
			}
		case []any:
			for _, item := range value {
				walk(path, item)
			}
		default:
			fmt.Fprintf(&text, "%s: %v\n", strings.TrimPrefix(path, "."), value)
		}
	}
	var decoded any
	_ = json.Unmarshal(body, &decoded)
	walk("", decoded)
	return text.String()
}
