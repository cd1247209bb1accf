package land

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"example.com/git-twoengines/notes/state"
	"example.com/git-twoengines/runner/disk"
	"example.com/git-twoengines/verdict"
)

func TestTheOldestLivingTicketChoosesTheBatch(t *testing.T) {
	commonDir := t.TempDir()
	add := func(name, target string, now State, alive bool) {
		t.Helper()
		one := &ticket{Route: route{Target: target}, Entries: []*entry{{Branch: Branch{Name: name, State: now}}}}
		one.path = filepath.Join(queueDir(commonDir), name+ticketSuffix)
		unlock, err := state.LockFile(t.Context(), one.path+ownerSuffix)
		if err = errors.Join(err, one.save()); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(unlock)
		if !alive {
			unlock()
		}
	}
	add("1-killed", "release", Gating, false)
	add("2-done", "release", Landed, true)
	add("3", "main", Gating, true)
	add("4", "release", Waiting, true)
	add("5", "main", Waiting, true)

	var served, shown []string
	for _, queued := range Queue(commonDir) {
		shown = append(shown, queued.Branch)
	}
	for _, one := range nextBatch(readQueue(commonDir)) {
		served = append(served, one.Entries[0].Name)
	}
	if !slices.Equal(served, []string{"3", "5"}) || !slices.Equal(shown, []string{"3", "4", "5"}) {
		t.Errorf("served %v, shown %v", served, shown)
	}
	if left := len(readQueue(commonDir)); left != 4 {
		t.Errorf("%d tickets are left; only the killed one should go", left)
	}
}

func TestWhichBranchesJoinAStack(t *testing.T) {
	for _, c := range []struct {
		code             verdict.Code
		upToDate, behind bool
	}{
		{verdict.NoTests, true, true},
		{verdict.TestsFailed, false, true},
		{verdict.OpenFindings, false, false},
		{verdict.NoReview, false, false},
		{verdict.Unreadable, false, false},
	} {
		for tip, want := range map[string]bool{"base": c.upToDate, "later": c.behind} {
			d := verdict.Decision{Base: "base", Tip: tip, Problems: []verdict.Problem{{Code: c.code}}}
			if mayJoin(d) != want {
				t.Errorf("with %s and the tip %s, it joins: %t", c.code, tip, !want)
			}
		}
	}
}

func TestOnlyACallThatHasJustStartedIsWaitedFor(t *testing.T) {
	commonDir := t.TempDir()
	dir := queueDir(commonDir)
	var one ticket
	leave, err := one.announce(t.Context(), commonDir)
	if err != nil {
		t.Fatal(err)
	}
	owner, err := os.Stat(one.path + ownerSuffix)
	if err != nil {
		t.Fatal(err)
	}
	started := owner.ModTime()
	if !anyArriving(dir, started) || anyArriving(dir, started.Add(arrivalTime)) {
		t.Error("a call must be waited for at first, and not for long")
	}
	if err := one.save(); err != nil || anyArriving(dir, started) {
		t.Errorf("a call that has joined is still waited for (%v)", err)
	}
	leave()

	if err := os.WriteFile(one.path+ownerSuffix, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if anyArriving(dir, started) || anyArriving(dir, started.Add(time.Hour)) || disk.Exists(one.path+ownerSuffix) {
		t.Error("a call that was killed is waited for, or its file stays")
	}
}
