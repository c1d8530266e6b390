package readable

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/cells"
)

// longAddress is the width above which an address is folded.
const longAddress = 28

// foldAddresses shortens the long addresses in a side of a row that nobody needs to look at.
func foldAddresses(page *desk.Review, row *desk.Row, text desk.Text) desk.Text {
	isLong := func(s desk.Span) bool { return s.URL && len(s.Text) > longAddress }
	if !slices.ContainsFunc(text, isLong) {
		return text
	}
	text = slices.Clone(text)
	for i, s := range text {
		if isLong(s) && isSettled(page, row, s.Text) {
			text[i].Text = shorten(s.Text)
		}
	}
	return text
}

// isSettled reports whether an address has not changed, has no check, and is the master's but for its language.
func isSettled(page *desk.Review, row *desk.Row, address string) bool {
	changes := func(s desk.Span) bool {
		return s.URL && s.Change != "" && s.Change != desk.Familiar && s.Text == address
	}
	doubts := func(c desk.Check) bool { return c.Check == "link" || strings.Contains(c.Message, address) }
	if slices.ContainsFunc(row.SourceDiff, changes) || slices.ContainsFunc(row.TargetDiff, changes) || slices.ContainsFunc(row.Checks, doubts) {
		return false
	}
	neutral := withoutLanguage(page, address)
	same := func(s desk.Span) bool { return s.URL && withoutLanguage(page, s.Text) == neutral }
	return page.Master == "" || slices.ContainsFunc(row.Source, same) && slices.ContainsFunc(row.Target, same)
}

func withoutLanguage(page *desk.Review, address string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(address, "/"), func(part string) bool {
		return part != "" && (strings.EqualFold(part, page.SourceLanguage) || strings.EqualFold(part, page.Item.Language) || strings.EqualFold(part, page.Item.Region))
	}), "/")
}

// shorten keeps the whole of an address's host, since that says whose it is, and as much of its last part as fits.
func shorten(address string) string {
	host, rest := "", address
	if _, after, found := strings.Cut(address, "://"); found && !strings.ContainsAny(address[:len(address)-len(after)-len("://")], "/?#") {
		host, rest, _ = strings.Cut(after, "/")
		host, _, _ = strings.Cut(host, "?")
		host += "/"
	} else if strings.HasPrefix(address, "//") {
		return shorten("https:" + address)
	}
	if whole := strings.TrimSuffix(host+rest, "/"); len(whole) <= longAddress && strings.HasSuffix(strings.TrimSuffix(address, "/"), whole) {
		return whole
	}
	rest, _, _ = strings.Cut(rest, "?")
	rest = strings.TrimRight(rest, "/")
	last := rest[strings.LastIndexByte(rest, '/')+1:]
	const leastUseful = 8
	room := longAddress - cells.Width(host) - len("./")
	switch {
	case room < leastUseful || last == "":
		return host + "…"
	case last == rest:
		return host + cells.Prefix(last, room) + "…"
	}
	return host + "…/" + cells.Cut(last, room)
}
