package sidebyside

import (
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/termsafe"
)

// byline says who made a comment, when, and with what.
func byline(c desk.Comment) string {
	line := c.Actor + ", " + c.Time.Format(timeLayout)
	if c.With != "" {
		line += ", with the " + string(c.With)
	}
	return termsafe.Line(line)
}

// formerText says what a thread was about, if the page no longer says that.
func formerText(t desk.Thread) string {
	switch {
	case t[0].Gone:
		return termsafe.Line("On text that is gone: " + t[0].Quote)
	case t[0].Reworded:
		return termsafe.Line("On the earlier wording: " + t[0].Quote)
	}
	return ""
}

// threads writes each comment below its byline, and a reply further in.
func (p printer) threads(indent string, threads []desk.Thread) {
	for _, t := range threads {
		if former := formerText(t); former != "" {
			p.hang(indent+"» ", former)
		}
		lead := indent
		for _, c := range t {
			p.hang(lead+"» ", byline(c)+" (comment "+string(c.ID)+"):")
			p.hang(lead+"    ", c.Text)
			lead = indent + "  "
		}
	}
}
