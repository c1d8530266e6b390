package watcher

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/language"
)

// Condition is a test of an event, beyond its kind and path.
type Condition interface {
	// Holds gives its reason either way: `role is "master", not "regional"`.
	Holds(e Event) (ok bool, reason string)
}

// ConditionFunc makes a function a Condition.
type ConditionFunc func(e Event) (ok bool, reason string)

// Holds calls f.
func (f ConditionFunc) Holds(e Event) (ok bool, reason string) { return f(e) }

// Is holds when a property has one of the values, in any letter case.
// Languages compare as BCP 47, and a property that is not set is "false".
func Is(property string, values ...string) Condition {
	key := strings.ToLower(property)
	same := strings.EqualFold
	if slices.Contains(languageKeys, key) {
		same = sameLanguage
	}
	var quoted []string
	for _, v := range values {
		quoted = append(quoted, fmt.Sprintf("%q", v))
	}
	return testProperty(property, joinWithOr(quoted), func(value string) bool {
		return slices.ContainsFunc(values, func(v string) bool {
			return same(v, value) || value == "" && strings.EqualFold(v, "false")
		})
	})
}

// Like holds when p matches a property's value.
func Like(property string, p Pattern) Condition {
	return testProperty(property, "like "+p.String(), p.Match)
}

// Has holds when a property is set and is not empty.
func Has(property string) Condition {
	return ConditionFunc(func(e Event) (bool, string) {
		value, fact := lookUp(e, property)
		return value != "", fact
	})
}

// Not holds when c does not.
func Not(c Condition) Condition {
	return ConditionFunc(func(e Event) (bool, string) {
		ok, reason := c.Holds(e)
		if ok {
			reason += ", which it rules out"
		}
		return !ok, reason
	})
}

func testProperty(property, wanted string, accept func(value string) bool) Condition {
	return ConditionFunc(func(e Event) (bool, string) {
		value, fact := lookUp(e, property)
		switch {
		case accept(value):
			return true, fact
		case value == "":
			return false, fact + ", so it is not " + wanted
		}
		return false, fact + ", not " + wanted
	})
}

func lookUp(e Event, property string) (value, fact string) {
	value = e.Properties[strings.ToLower(property)]
	if value == "" {
		return "", property + " is not set"
	}
	return value, fmt.Sprintf("%s is %q", property, value)
}

var languageKeys = []string{"language", "lang", "locale", "jcr:language"}

func sameLanguage(a, b string) bool {
	x, errA := language.Parse(a)
	y, errB := language.Parse(b)
	if errA != nil || errB != nil {
		return strings.EqualFold(a, b)
	}
	return x.String() == y.String()
}
