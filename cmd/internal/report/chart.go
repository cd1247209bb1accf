package report

import (
	"math"
	"slices"
	"strings"

	"example.com/git-twoengines/cmd/internal/stats"
)

// chart is a bar for each period. Its measures are in percent, so that it fits any width.
type chart struct {
	Title       string
	Top         string // the value at its upper edge
	First, Last string // the periods at its ends
	Bars        []bar
	Legend      []series
}

// bar is one series' piece of a period's bar.
type bar struct {
	X, Y, Width, Height float64
	Class, Label        string
}

// series is one colour in a chart.
type series struct {
	Name, Class string
	of          func(stats.Totals) float64
}

// charts draws the figures that are not all zero.
func charts(s stats.Stats) []chart {
	count := func(name, class string, of func(stats.Totals) int) series {
		return series{name, class, func(t stats.Totals) float64 { return float64(of(t)) }}
	}
	whole := func(n float64) string { return number(int(n)) }
	all := []chart{
		newChart(s, "Landings", whole,
			count("landings", "blue", func(t stats.Totals) int { return t.Landings }),
			count("late runs", "amber", func(t stats.Totals) int { return t.Late })),
		newChart(s, "Findings", whole,
			count("fixed", "green", func(t stats.Totals) int { return t.Findings.Fixed }),
			count("withdrawn", "blue", func(t stats.Totals) int { return t.Findings.Withdrawn }),
			count("waived", "amber", func(t stats.Totals) int { return t.Findings.Waived }),
			count("open", "red", func(t stats.Totals) int { return t.Findings.Open }),
			count("advisory", "grey", func(t stats.Totals) int { return t.Findings.Advisory })),
		newChart(s, "Calls", whole, count("calls", "blue", func(t stats.Totals) int { return t.Calls })),
		newChart(s, "Reported cost", money, series{"cost", "blue", func(t stats.Totals) float64 { return t.CostUSD }}),
	}
	all = slices.DeleteFunc(all, func(c chart) bool { return len(c.Bars) == 0 })
	// Charts of one bar each would only push a branch's findings down the page.
	if !slices.ContainsFunc(all, func(c chart) bool { return c.Bars[0].X != c.Bars[len(c.Bars)-1].X }) {
		return all[:min(len(all), 1)]
	}
	return all
}

func newChart(s stats.Stats, title string, format func(float64) string, all ...series) chart {
	used := slices.DeleteFunc(slices.Clone(all), func(part series) bool { return part.of(s.Totals) <= 0 })
	if len(used) == 0 {
		return chart{}
	}
	top := 0.0
	for _, period := range s.Periods {
		height := 0.0
		for _, part := range used {
			height += part.of(period.Totals)
		}
		top = max(top, height)
	}
	c := chart{
		Title: title + " per " + string(s.Period), Top: format(top),
		First: s.Period.Name(s.Periods[0].Start), Last: s.Period.Name(s.Periods[len(s.Periods)-1].Start),
	}
	if len(used) > 1 || !strings.Contains(strings.ToLower(title), used[0].Name) {
		c.Legend = used
	}
	const filled = 0.8 // of the room that a period has
	room := 100 / float64(len(s.Periods))
	for i, period := range s.Periods {
		y := 100.0
		for _, part := range used {
			value := part.of(period.Totals)
			if value <= 0 {
				continue
			}
			height := 100 * value / top
			y -= height
			c.Bars = append(c.Bars, bar{
				X: rounded(room * (float64(i) + (1-filled)/2)), Y: rounded(max(y, 0)),
				Width: rounded(room * filled), Height: rounded(height),
				Class: part.Class, Label: s.Period.Name(period.Start) + ", " + part.Name + ": " + format(value),
			})
		}
	}
	return c
}

func rounded(percent float64) float64 { return math.Round(percent*100) / 100 }

// periodsTable has the figures behind the charts, newest first.
func periodsTable(s stats.Stats) table {
	rows := table{{"From", "Landings", "Rounds", "Findings", "Fixed", "Calls", "Cost"}}
	for _, p := range slices.Backward(s.Periods) {
		rows = append(rows, []string{
			s.Period.Name(p.Start), number(p.Landings), number(p.Rounds), number(p.Findings.Total),
			number(p.Findings.Fixed), number(p.Calls), money(p.CostUSD),
		})
	}
	return rows
}
