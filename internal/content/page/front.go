package page

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/frontmatter"
	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/lists"
)

// frontMatter reads the front matter, if there is any, and moves the body past it.
func (r *reader) frontMatter() error {
	front, err := frontmatter.Find(r.src)
	inside, parse := span{front.Start, front.End}, r.yaml
	switch front.Syntax {
	case frontmatter.None:
		return nil
	case frontmatter.JavaScript:
		return r.errorAt(front.Opening, "the front matter is JavaScript, which signoff does not run; write it as YAML")
	case frontmatter.TOML:
		parse = r.toml
	case frontmatter.JSON:
		parse = r.json
	case frontmatter.YAML:
	}
	switch {
	case errors.Is(err, frontmatter.ErrUnclosed):
		return r.errorAt(front.Opening, "%v; end it with a line of %s", err, front.Fence)
	case err != nil:
		return cmp.Or(r.checkConflicts(inside, nil), r.jsonError(inside, err))
	}
	return r.readFront(inside, front.Body, parse)
}

func (r *reader) readFront(inside span, end int, parse func(span) (*value, error)) error {
	// A conflict may start in the front matter and end in the body.
	if bytes.Contains(r.src[inside.start:inside.end], []byte("<<<<<<<")) {
		if err := r.checkConflicts(span{inside.start, len(r.src)}, nil); err != nil {
			return err
		}
	}
	root, err := parse(inside)
	if err != nil {
		return r.explainNoBreakSpace(inside, err)
	}
	if root.scalar || len(root.children) > 0 && root.children[0].item {
		return r.explainNoBreakSpace(inside, r.errorAt(root.start, `the front matter is not keys and values; write each line as "key: value"`))
	}
	r.body, r.front = end, end
	r.page.fenced, r.page.lists = true, map[string]bool{}
	for _, v := range root.children {
		r.page.lists[strings.ToLower(v.key)] = len(v.children) > 0 && v.children[0].item
	}
	if err := r.addValues(root, inside); err != nil {
		return err
	}
	r.addClaims(root, "", true)
	return nil
}

// headerKey starts a line of a header: metadata with no fences, as Pelican and
// MultiMarkdown write it.
var headerKey = lazy.Regexp(`^([A-Za-z][\w-]*):(?:\s|$)`)

// header reads the page's first paragraph as properties, if it is a header.
func (r *reader) header() error {
	root := r.headerValues()
	if root == nil {
		return nil
	}
	r.body, r.front = root.end, root.end
	if err := r.addValues(root, root.span); err != nil {
		return err
	}
	r.addClaims(root, "", true)
	if strings.EqualFold(r.page.first("status"), "draft") {
		r.page.addIfUnset("draft", "true")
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
		key := headerKey().FindStringSubmatch(text)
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
	return strings.Join(lists.Map(slices.Collect(strings.Lines(text)), strings.TrimSpace), " ")
}
