package lists

import (
	"reflect"
	"strings"
	"testing"
)

func TestResultsKeepTheOrderAndAreNilIfEmpty(t *testing.T) {
	items := []string{"b", "a", "b", "cc"}
	isShort := func(s string) bool { return len(s) == 1 }
	for name, c := range map[string]struct{ got, want []string }{
		"Map":               {Map(items, strings.ToUpper), []string{"B", "A", "B", "CC"}},
		"Map of none":       {Map([]string{}, strings.ToUpper), nil},
		"Filter":            {Filter(items, isShort), []string{"b", "a", "b"}},
		"Filter to none":    {Filter(items[3:], isShort), nil},
		"Distinct":          {Distinct(items), []string{"b", "a", "cc"}},
		"the list as given": {items, []string{"b", "a", "b", "cc"}},
	} {
		if !reflect.DeepEqual(c.got, c.want) {
			t.Errorf("%s: got %#v, want %#v", name, c.got, c.want)
		}
	}
	if n := Count(items, isShort); n != 3 {
		t.Errorf("Count: got %d, want 3", n)
	}
}
