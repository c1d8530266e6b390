package page

import (
	"regexp"
	"strings"
)

// headerKey starts a line of a header: metadata with no fences, as Pelican and
// MultiMarkdown write it.
var headerKey = regexp.MustCompile(`^([A-Za-z][\w-]*):(?:\s|$)`)

// header reads the page's first paragraph as properties, if it is a header.
func (r *reader) header() error {
	root := r.headerValues()
	if root == nil {
		return nil
	}
	r.body, r.front = root.end, root.end
	if err := r.data(root, root.span); err != nil {
		return err
	}
	if strings.EqualFold(r.page.first("status"), "draft") {
		r.page.offer("draft", "true")
	}
	return nil
}

// headerValues returns nil for prose. In a header, each line has a key of its
// own or is indented to continue a value, and one of the keys is the title.
func (r *reader) headerValues() *value {
	root, keys := &value{span: span{r.body, r.body}}, map[string]bool{}
	for root.end < len(r.src) {
		line := r.lineFrom(root.end)
		text := r.text(line)
		if strings.TrimSpace(text) == "" {
			break
		}
		key := headerKey.FindStringSubmatch(text)
		indented := strings.HasPrefix(text, "    ") || strings.HasPrefix(text, "\t")
		switch {
		case key != nil && !keys[strings.ToLower(key[1])]:
			keys[strings.ToLower(key[1])] = true
			root.children = append(root.children, &value{
				span: span{line.start + len(key[1]) + len(":"), line.end},
				key:  key[1], keyStart: line.start, scalar: true, isString: true, form: form{syntax: headerValue},
			})
		case indented && len(root.children) > 0:
			root.children[len(root.children)-1].end = line.end
		default:
			return nil
		}
		root.end = line.end
	}
	if !keys["title"] {
		return nil
	}
	for _, v := range root.children {
		v.span = v.trim(r.src)
		if v.start == v.end { // trimming took it past its own line
			v.start = v.keyStart + len(v.key) + len(":")
			v.end, v.isString = v.start, false
		}
		v.text = oneLine(r.text(v.span))
	}
	return root
}

func oneLine(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return strings.Join(lines, " ")
}
