package loop_test

import (
	"testing"

	"pgregory.net/rapid"

	"example.com/git-twoengines/verdict/loop"
)

// However a builder mixes amends and stops on one commit, it is let go in the end.
func TestTheLoopEnds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		mode := rapid.SampledFrom([]loop.Mode{loop.Strict, loop.Advise, loop.Off}).Draw(t, "mode")
		round, stops, rounds := 0, 0, 0
		for _, stopping := range append([]bool{false}, rapid.SliceOfN(rapid.Bool(), 0, 60).Draw(t, "stopping")...) {
			state := loop.State{Mode: mode, Blocking: rapid.IntRange(1, 3).Draw(t, "blocking"), Round: round, Stops: stops}
			if !stopping {
				round = loop.NextRound(round, round > 0, true)
				state.Round, state.Stops = round, 0
			}
			if sentBack := state.Next() == loop.SendBack; sentBack && stopping {
				stops++
			} else if sentBack {
				rounds++
			}
			if state.Blocking = 0; state.Next() != loop.Proceed {
				t.Fatalf("%+v does not proceed", state)
			}
		}
		wantRounds, mostStops := 0, 0
		if mode == loop.Strict {
			wantRounds, mostStops = min(round, 8), 5
		}
		if rounds != wantRounds || stops > mostStops {
			t.Fatalf("sent back in %d of %d rounds and at %d stops", rounds, round, stops)
		}
	})
}
