package page

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/generator"
)

// A placedCall is a call that the page makes, rather than shows as an example.
type placedCall struct {
	call
	start int
}

// noteCall records the call that raw, which is written at an offset, starts with.
func (r *reader) noteCall(offset int, raw string) {
	if c := parseCall(raw); c.kind != noCall && (c.kind != elementCall || len(c.params) > 0) {
		r.pieces += len(c.params)
		r.page.calls = append(r.page.calls, placedCall{c, offset})
	}
}

// noteCalls records the calls in a run of tags, but none within a body that is kept.
func (r *reader) noteCalls(s span, found map[int]template) {
	for at := s.start; at < s.end; {
		n := 0
		if t, ok := found[at]; ok {
			n = t.end - at
			r.noteTemplate(at, t)
		} else if r.src[at] == '<' || r.src[at] == '{' {
			n = jsxLength(r.src[at:min(s.end, at+4*maxTag)])
			r.noteCall(at, r.text(span{at, at + n}))
		}
		at += max(n, 1)
	}
}

// noteTemplate records a template tag, or both ends of a body that is kept.
func (r *reader) noteTemplate(start int, t template) {
	if t.body.end == 0 {
		r.noteCall(start, r.text(span{start, t.end}))
		return
	}
	r.noteCall(start, r.text(span{start, t.body.start}))
	r.noteCall(t.body.end, r.text(span{t.body.end, t.end}))
	r.page.bodies = append(r.page.bodies, t.body)
	if t.unsure {
		r.doubtBody(parseCall(r.text(span{start, t.body.start})), t.body)
	}
}

// addProps cuts the props that are prose out of the verbatim blocks that have them.
// Those of a tag within a sentence are part of its segment: see withProps.
func (r *reader) addProps() {
	var all []Segment
	var starts []int // of each one's name
	slices.SortFunc(r.page.calls, func(a, b placedCall) int { return cmp.Compare(a.start, b.start) })
	for _, c := range r.page.calls {
		props, doubtful := r.page.opts.propsOf(c.call)
		for _, p := range props {
			all = append(all, Segment{Kind: Prop, Key: p.name, Start: c.start + p.start, End: c.start + p.end, Text: p.text, form: p.form})
			starts = append(starts, c.start+p.nameAt)
		}
		for _, p := range doubtful {
			outer, _, _ := strings.Cut(p.name, ".")
			r.page.doubts = append(r.page.doubts, Doubt{Start: c.start + p.start, Component: c.name, Name: outer, Text: p.form.value})
		}
	}
	if len(all) == 0 {
		return
	}
	r.sortBlocks()
	whole, next := r.page.blocks, 0
	r.page.blocks = make([]Block, 0, len(whole)+2*len(all))
	for _, b := range whole {
		first, at := len(r.page.blocks), b.Start
		for ; next < len(all) && all[next].Start < b.End; next++ {
			if s := all[next]; b.Kind == Verbatim && starts[next] >= at && s.End <= b.End {
				r.addRestOfTag(span{at, starts[next]})
				s.form.cell = r.isBesideBar(span{b.Start, b.End})
				r.addSegment(s)
				at = s.End
			}
		}
		if at == b.Start {
			r.page.blocks = append(r.page.blocks, b)
			continue
		}
		r.addRestOfTag(span{at, b.End})
		for i := range r.page.blocks[first:] {
			r.page.blocks[first+i].TagEnd = b.End
		}
	}
}

// isBesideBar reports whether something may be the whole of a table's cell.
func (r *reader) isBesideBar(s span) bool {
	return bytes.HasSuffix(bytes.TrimRight(r.src[:s.start], " \t"), []byte("|")) || bytes.HasPrefix(bytes.TrimLeft(r.src[s.end:], " \t"), []byte("|"))
}

// addRestOfTag adds what stands between props, unless that is only the tag's punctuation.
func (r *reader) addRestOfTag(s span) {
	if len(bytes.Trim(r.src[s.start:s.end], "/>%{}[],\"- \t\r\n")) > 0 {
		r.addVerbatim(s)
	}
}

// hole stands in a tag's code for the value of a prop. The value follows the code as
// an aside, so that the codes of a source and its translation are the same.
const hole = "\ufffc"

// withProps returns the text of a sentence with the props of its tags as asides.
func (o Options) withProps(t Text) Text {
	if !slices.ContainsFunc(t.parts, part.opensCall) {
		return t
	}
	parts := make([]part, 0, len(t.parts))
	for _, p := range t.parts {
		parts = append(parts, p)
		if !p.opensCall() {
			continue
		}
		props, _ := o.propsOf(parseCall(p.code.tagText()))
		for _, prop := range slices.Backward(props) {
			quote := prop.form.prefix
			p.code.replaceInTag(prop.span, quote+hole+quote)
		}
		for _, prop := range props {
			aside := &Code{Kind: PropCode, Open: `"`, Close: `"`, quoting: prop.form.syntax, look: prop.form.look}
			parts = append(append(append(parts, part{role: opens, code: aside}), prop.text.parts...), part{role: closes, code: aside})
		}
	}
	return Text{parts}
}

func (p part) opensCall() bool {
	return (p.role == opens || p.role == alone) && (p.code.Kind == ShortcodeCode || p.code.isTag()) &&
		strings.ContainsAny(p.code.tagText(), "\"`= ") && !strings.Contains(p.code.Open+p.code.Close, hole)
}

// tagText returns the tag that a code opens with. An image's is on both sides of its alt text.
func (c *Code) tagText() string {
	if c.Kind == ImageCode {
		return c.Open + c.Close
	}
	return c.Open
}

// replaceInTag replaces a part of tagText.
func (c *Code) replaceInTag(s span, text string) {
	if n := len(c.Open); s.start < n {
		c.Open = c.Open[:s.start] + text + c.Open[s.end:]
	} else {
		c.Close = c.Close[:s.start-n] + text + c.Close[s.end-n:]
	}
}

// withPropsWritten undoes withProps: each prop is back in its tag, as the file is to spell it.
func (t Text) withPropsWritten() Text {
	if !slices.ContainsFunc(t.parts, part.opensProp) {
		return t
	}
	t = t.mapCodes(func(c *Code) Code { return *c })
	for owner, asides := range t.asides() {
		for _, a := range asides {
			raw := owner.tagText()
			if i := strings.Index(raw, hole); i > 0 && a.code.Kind == PropCode {
				owner.replaceInTag(span{i - 1, i + len(hole) + 1}, a.quote(raw[i-1:i]))
			}
		}
	}
	return t.without(part.opensProp)
}

// quote writes a prop of a tag within a sentence, which may be in a table's cell.
func (a aside) quote(mark string) string {
	f := form{syntax: a.code.quoting, prefix: mark, look: a.code.look, cell: true}
	for _, c := range a.text.codes() {
		f.value += c.Open // so that its template tags stay as they are
	}
	return f.quoteParam(strings.TrimSpace(strings.ReplaceAll(fieldValue(f.fit(a.text)), hole, "")), "\n")
}

// propMarkup returns, for each of the text's props, the tags, links and shortcodes that a component may render.
func (t Text) propMarkup() (markup []string) {
	for _, asides := range t.asides() {
		for _, a := range asides {
			switch {
			case a.code.Kind != PropCode:
			case a.code.quoting == htmlAttribute:
				markup = append(markup, "")
			default:
				markup = append(markup, fmt.Sprint(a.text.activeCodes()))
			}
		}
	}
	slices.Sort(markup)
	return markup
}

// Props returns the values of the props that are translated with the text, in order.
func (t Text) Props() (props []Text) {
	for i, p := range t.parts {
		if p.opensProp() {
			props = append(props, Text{t.parts[i+1 : t.closingOf(i)]})
		}
	}
	return props
}

// AllAsProse returns the page with every string, prop and body cut as prose, as other settings could have it.
func (p *Page) AllAsProse() *Page {
	opts := p.opts
	opts.allProse = true
	opts.Keys, opts.Components = []string{"*"}, map[string]generator.Component{}
	for _, c := range p.calls {
		name := strings.ToLower(c.name)
		rule := generator.Component{Translate: opts.Components[name].Translate, Body: generator.Prose}
		for _, param := range c.params {
			if !names(rule.Translate, param.name) {
				rule.Translate = append(rule.Translate, param.name)
			}
		}
		opts.Components[name] = rule
	}
	if all, err := Parse(p.Name, p.Source, opts); err == nil {
		return all
	}
	return p
}
