package xliff

import (
	"encoding/xml"
	"slices"
	"strings"
)

// notesOf returns the notes that are n's children, or are in the containers.
func notesOf(n *node, containers ...string) []string { return textsOf(n.all("note", containers...)) }

func textsOf(nodes []*node) (texts []string) {
	for _, n := range nodes {
		if text := strings.TrimSpace(n.content()); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// tradosComments returns the comments that Trados keeps at the top of a document, by the id that its marks give.
func tradosComments(root *node) map[string][]string {
	comments := map[string][]string{}
	for _, def := range root.all("cmt-def", "doc-info", "cmt-defs") {
		comments[def.attr("id")] = textsOf(def.all("Comment", "Comments"))
	}
	return comments
}

// commentsOn returns what an annotation says of its text.
func commentsOn(mark *node, trados map[string][]string) []string {
	id := slices.IndexFunc(mark.attrs, func(a xml.Attr) bool { return a.Name.Local == "cid" })
	switch {
	case id >= 0:
		return trados[mark.attrs[id].Value]
	case mark.attr("comment") != "":
		return []string{mark.attr("comment")}
	case mark.attr("type") == "comment" && mark.attr("value") != "":
		return []string{mark.attr("value")}
	}
	return nil
}

// isConfirmedInTrados reports whether all of a unit's segments are, which Trados does not say in the target's state.
func isConfirmedInTrados(u *node) bool {
	segments := u.all("seg", "seg-defs")
	return len(segments) > 0 && !slices.ContainsFunc(segments, func(s *node) bool {
		return !slices.Contains([]string{"Translated", "ApprovedTranslation", "ApprovedSignOff"}, s.attr("conf"))
	})
}
