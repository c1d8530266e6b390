package engine

import (
	"slices"
	"strings"
	"unicode"
)

// ImpliedMeaning returns the meaning that a route's whole name implies, or "".
// Case, and what stands between the words, do not count.
func ImpliedMeaning(route string) Meaning {
	switch strings.Join(splitName(route), " ") {
	case "approve", "approved", "accept", "accepted":
		return Approves
	case "reject", "rejected", "deny", "denied", "decline", "declined", "refuse", "refused", "disapprove", "veto", "no",
		"not approved", "not accepted", "request changes", "changes requested", "needs changes", "revise", "rework",
		"send back", "cancel", "discard":
		return Rejects
	}
	return ""
}

func splitName(route string) []string {
	return strings.FieldsFunc(strings.ToLower(route), func(r rune) bool { return !unicode.IsLetter(r) })
}

// mentionsApproval reports whether a name speaks of approval, as "approval pending" does.
func mentionsApproval(route string) bool {
	name := strings.ToLower(route)
	return strings.Contains(name, "approv") || strings.Contains(name, "accept")
}

// rejectionStems are the stems of the English words that turn work down.
var rejectionStems = []string{"reject", "deny", "denied", "denial", "declin", "refus", "disapprov", "unapprov", "veto", "rework", "revise"}

// mayReject reports whether some of a name's words turn work down. Such a
// route approves only if its model says so.
func mayReject(route string) bool {
	words := splitName(route)
	has := func(some ...string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return slices.Contains(some, w) })
	}
	for _, stem := range rejectionStems {
		if slices.ContainsFunc(words, func(w string) bool { return strings.HasPrefix(w, stem) }) {
			return true
		}
	}
	if has("approve", "approved", "accept", "accepted", "publish", "ok", "ready") {
		return has("not", "don")
	}
	return has("changes", "back", "cancel", "discard") && !has("no") || len(words) == 1 && has("no")
}
