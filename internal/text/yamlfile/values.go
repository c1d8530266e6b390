package yamlfile

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/signoff/signoff/internal/text/lazy"
)

// List is written as one value or as a list of them. Empty entries are dropped.
type List []string

// UnmarshalYAML implements yaml.Unmarshaler.
func (l *List) UnmarshalYAML(n *yaml.Node) error {
	items := []*yaml.Node{n}
	if n.Kind == yaml.SequenceNode {
		items = n.Content
	}
	*l = List{}
	for _, item := range items {
		item = resolve(item)
		switch {
		case item.Kind != yaml.ScalarNode:
			return faultf(item, "expected a value or a list such as [a, b], not %s", describe(item))
		case !isNull(item) && item.Value != "":
			*l = append(*l, item.Value)
		}
	}
	return nil
}

// Duration is written as 2s, 10m, 24h, 3d, 1w, 1d12h or "3 days".
type Duration time.Duration

// UnmarshalYAML implements yaml.Unmarshaler.
func (d *Duration) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind != yaml.ScalarNode {
		return faultf(n, "expected a length of time such as 24h, not %s", describe(n))
	}
	parsed, err := ParseDuration(n.Value)
	*d = Duration(parsed)
	return located(n, err)
}

var durationPart = lazy.Regexp(`^(\d+(?:\.\d+)?) *([a-z]+) *`)

var units = map[string]time.Duration{
	"ms": time.Millisecond,
	"s":  time.Second, "sec": time.Second, "second": time.Second, "seconds": time.Second,
	"m": time.Minute, "min": time.Minute, "minute": time.Minute, "minutes": time.Minute,
	"h": time.Hour, "hour": time.Hour, "hours": time.Hour,
	"d": day, "day": day, "days": day,
	"w": 7 * day, "week": 7 * day, "weeks": 7 * day,
}

const (
	day     = 24 * time.Hour
	longest = 100 * 365 * day
)

// ParseDuration reads a Duration. It is never negative.
func ParseDuration(text string) (time.Duration, error) {
	rest := strings.ToLower(strings.TrimSpace(text))
	if rest == "0" {
		return 0, nil
	}
	for total := 0.0; ; {
		m := durationPart().FindStringSubmatch(rest)
		if m == nil || units[m[2]] == 0 {
			return 0, fmt.Errorf("%q is not a length of time; write a number and a unit, as in 2s, 10m, 24h or 3d", text)
		}
		count, _ := strconv.ParseFloat(m[1], 64)
		total += count * float64(units[m[2]])
		if total > float64(longest) {
			return 0, fmt.Errorf("%q is longer than the limit of 100 years", text)
		}
		rest = rest[len(m[0]):]
		if rest == "" {
			return time.Duration(total), nil
		}
	}
}
