package sign

import (
	"math"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"
)

// stampLayout is OpenSSH's longest form of a time; the others are its beginnings.
const stampLayout = "20060102150405"

// turningPoints lists the moments at which ssh-keygen's answer about a key in
// the signers file may change. One too many only costs a question.
func turningPoints(signers string) []time.Time {
	var turns []time.Time
	for quoted := range strings.SplitSeq(signers, `="`) {
		stamp, _, _ := strings.Cut(strings.ToUpper(quoted), `"`)
		digits, zone := strings.TrimRight(stamp, "ZUTC"), time.UTC
		if digits == stamp {
			zone = time.Local
		}
		moment, err := time.ParseInLocation(stampLayout[:min(len(digits), len(stampLayout))], digits, zone)
		if err != nil {
			continue
		}
		// Versions of OpenSSH differ over summer time, and valid-before includes its own second.
		for _, shift := range []time.Duration{-time.Hour, 0, time.Hour} {
			turns = append(turns, moment.Add(shift), moment.Add(shift+time.Second))
		}
	}
	return turns
}

func certificateTurns(key ssh.PublicKey) []time.Time {
	certificate, ok := key.(*ssh.Certificate)
	if !ok {
		return nil
	}
	moment := func(seconds uint64) time.Time { return time.Unix(int64(min(seconds, math.MaxInt64/2)), 0) }
	return []time.Time{moment(certificate.ValidAfter), moment(certificate.ValidBefore)}
}

// passed counts the turns that have come by the given time.
func passed(turns []time.Time, at time.Time) int {
	n := 0
	for _, turn := range turns {
		if !turn.After(at) {
			n++
		}
	}
	return n
}
