package answer

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/git-twoengines/verdict/record"
)

// findObject returns where the answer's JSON object starts, if it is one.
func findObject(text string) (int, bool) {
	if text[0] == '{' {
		return 0, true
	}
	if at := patterns().fencedObject.FindStringIndex(text); at != nil && patterns().answerKey.MatchString(text[at[1]:]) {
		return at[1] - 1, true
	}
	return 0, false
}

// readJSON reads the object that text starts with. Words around it may
// introduce it, but not add to it or contradict it.
func readJSON(before, text string) (statement, error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	var object json.RawMessage
	if err := decoder.Decode(&object); err != nil {
		return statement{}, fmt.Errorf("the answer is not valid JSON: %w", err)
	}
	s, err := decodeStatement(object)
	if err != nil {
		return statement{}, err
	}
	after := text[decoder.InputOffset():]
	around, err := scan(before + "\n" + after)
	switch {
	case err != nil:
		return statement{}, err
	case strings.ContainsAny(after, "{}") || patterns().answerKey.MatchString(before):
		return statement{}, errors.New("the answer has more than one JSON object")
	case len(around.Findings) > 0:
		return statement{}, errors.New("the answer has findings outside its JSON object")
	case around.verdict != "" && around.verdict != s.verdict,
		s.verdict == record.Accept && (patterns().refusal.MatchString(before+after) || patterns().refusalLine.MatchString(s.Summary)):
		return statement{}, errTwoFaced
	case before == "" && around.Summary != "", before != "" && !strings.HasPrefix(strings.TrimSpace(after), "```"):
		return statement{}, errors.New("the answer goes on after its JSON object")
	}
	s.Earlier = append(s.Earlier, around.Earlier...)
	return s, nil
}

func decodeStatement(object json.RawMessage) (statement, error) {
	var s statement
	var verdict *string
	var findings, checks, earlier []json.RawMessage
	var usage json.RawMessage
	err := decodeFields(object, field{"verdict", &verdict}, field{"summary", &s.Summary},
		field{"findings", &findings}, field{"checks", &checks}, field{"earlier", &earlier}, field{"usage", &usage})
	if err != nil {
		return statement{}, err
	}
	s.Summary = strings.TrimSpace(s.Summary)
	if verdict != nil {
		if s.verdict, err = parseVerdict(*verdict); err != nil {
			return statement{}, err
		}
	}
	if s.Findings, err = decodeEach(findings, decodeFinding); err != nil {
		return statement{}, err
	}
	if s.Earlier, err = decodeEach(earlier, decodeEarlier); err != nil {
		return statement{}, err
	}
	if s.Usage, err = decodeUsage(usage); err != nil {
		return statement{}, err
	}
	s.Checks, err = decodeEach(checks, decodeCheck)
	if checks != nil && s.Checks == nil {
		s.Checks = []Check{}
	}
	return s, err
}

func decodeEach[T any](objects []json.RawMessage, decode func(json.RawMessage) (T, error)) ([]T, error) {
	var values []T
	for _, object := range objects {
		value, err := decode(object)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

func decodeFinding(object json.RawMessage) (record.Finding, error) {
	var id, word, file, title, scenario string
	var line json.Number // also takes "3"
	err := decodeFields(object, field{"id", &id}, field{"severity", &word}, field{"file", &file},
		field{"line", &line}, field{"title", &title}, field{"scenario", &scenario})
	if err != nil {
		return record.Finding{}, err
	}
	severity, err := parseSeverity(word)
	f := newFinding(severity, file, lineNumber(line.String()), title, scenario)
	f.Key = strings.TrimSpace(id)
	return f, err
}

func decodeCheck(object json.RawMessage) (Check, error) {
	var check Check
	var stance string
	err := decodeFields(object, field{"finding", &check.Finding}, field{"stance", &stance},
		field{"same_as", &check.SameAs}, field{"reason", &check.Reason})
	if err == nil && stance != "confirm" && stance != "dispute" {
		err = fmt.Errorf("unknown stance %.40q: want confirm or dispute", stance)
	}
	check.Confirmed = stance == "confirm"
	return check, err
}

func decodeUsage(object json.RawMessage) (record.Usage, error) {
	var u record.Usage
	if object == nil || string(object) == "null" {
		return u, nil
	}
	err := decodeFields(object, field{"model", &u.Model}, field{"input_tokens", &u.InputTokens},
		field{"output_tokens", &u.OutputTokens}, field{"cost_usd", &u.CostUSD})
	// The bounds keep a record short, and sums of these numbers from overflowing.
	const longestModel, most = 200, 1 << 40
	spent := []float64{float64(u.InputTokens), float64(u.OutputTokens), u.CostUSD}
	if err == nil && (len(u.Model) > longestModel || slices.Min(spent) < 0 || slices.Max(spent) > most) {
		err = fmt.Errorf(`the answer's "usage" is out of range: %.120q`, object)
	}
	return u, err
}

// field is a JSON key and a pointer to decode its value into.
type field struct {
	key  string
	into any
}

// decodeFields is json.Unmarshal without its leniency: there the last of two
// equal keys wins, whatever their case.
func decodeFields(object json.RawMessage, fields ...field) error {
	decoder := json.NewDecoder(strings.NewReader(string(object)))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return fmt.Errorf("the answer has %.40q where an object belongs", object)
	}
	seen := map[string]bool{}
	for decoder.More() {
		token, errKey := decoder.Token()
		key, _ := token.(string)
		var value json.RawMessage
		if err := errors.Join(errKey, decoder.Decode(&value)); err != nil {
			return fmt.Errorf("the answer is not valid JSON: %w", err)
		}
		if seen[key] {
			return fmt.Errorf("the answer gives %.40q twice", key)
		}
		seen[key] = true
		if err := decodeField(key, value, fields); err != nil {
			return err
		}
	}
	return nil
}

func decodeField(key string, value json.RawMessage, fields []field) error {
	for _, f := range fields {
		if key == f.key {
			if err := json.Unmarshal(value, f.into); err != nil {
				return fmt.Errorf("the answer's %q has the wrong type: %.40q", key, value)
			}
			return nil
		}
		if strings.EqualFold(strings.TrimSpace(key), f.key) {
			return fmt.Errorf("the answer spells %q as %q", f.key, key)
		}
	}
	if patterns().answerKey.MatchString(`"` + key + `":` + string(value)) {
		return fmt.Errorf("the answer has a verdict or findings under the unknown key %.40q", key)
	}
	if key == "error" && string(value) != "null" && string(value) != "false" && string(value) != `""` {
		return errors.New("the answer reports an error")
	}
	return nil
}
