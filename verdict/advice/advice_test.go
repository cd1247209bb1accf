package advice_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"example.com/git-twoengines/verdict/advice"
)

func TestAStepIsWordedForItsSubject(t *testing.T) {
	subject := advice.Subject{Target: "rel{run}", Remote: "origin", Rev: "a b", Into: "rel", Base: "v1"}
	for action, want := range map[advice.Action]string{
		advice.ReviewDual:   "git twoengines review 'a b' --into rel --base v1 --dual",
		advice.UseOwnPolicy: "git twoengines waive policy --reason '<why>' --rev 'a b' --into rel --base v1",
		advice.FetchTarget:  "git remote set-branches --add origin 'rel{run}' && git fetch origin",
	} {
		stored, err := json.Marshal(action.On(subject))
		var step advice.Step
		if err = errors.Join(err, json.Unmarshal(stored, &step)); err != nil || !strings.HasSuffix(step.String(), want) {
			t.Errorf("got %q, %v; want %q", step, err, want)
		}
	}
}
