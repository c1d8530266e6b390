package page

import (
	"errors"
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/docview"
	"github.com/signoff/signoff/internal/text/lists"
)

// written returns the bytes of a segment or a verbatim block, without the escapes that an AEM page puts around them.
func (p *Page) written(start, end int) string {
	if p.nodes != nil {
		return docview.Unescape(string(p.Source[start:end]))
	}
	return string(p.Source[start:end])
}

// inFile undoes [Page.written] for a segment of this form.
func (f form) inFile(raw string) string {
	if f.inNode {
		return docview.Escape(raw, f.place)
	}
	return raw
}

// propertyAt returns the property that a key names.
func (p *Page) propertyAt(key string) (docview.Property, bool) {
	node, name, _ := SplitKey(key)
	return p.nodes.Root.Find(node).Property(name)
}

// rawNodeBlock returns markup, or a property's value alone, with a line for each item of a list. A node cannot be typed.
func (p *Page) rawNodeBlock(b Block) string {
	if b.Kind == Verbatim {
		return strings.ReplaceAll(p.written(b.Start, b.End), "\r\n", "\n")
	}
	return b.typed
}

func (p *Page) retypeNodeBlock(b Block, typed string) (*Page, error) {
	property, found := p.propertyAt(b.Key)
	if !found || b.Prominence == Component {
		return nil, errors.New("a component cannot be typed; edit the whole page")
	}
	var src []byte
	if b.Kind == Verbatim {
		place := property.Place()
		place.First = !property.List && b.Start == property.Offsets()[0][0]
		src = splice(p.Source, []edit{{span{b.Start, b.End}, docview.Escape(typed, place)}})
	} else {
		value := docview.Value{Type: property.Type, List: property.List, Items: []string{typed}}
		if value.List {
			value.Items = lists.Filter(lists.Map(strings.Split(typed, "\n"), strings.TrimSpace), func(item string) bool { return item != "" })
		}
		path, _, _ := SplitKey(b.Key)
		document := p.nodes.Clone()
		if typed == "" {
			document.Root.Find(path).Delete(property.Name)
		} else if err := value.Check(); err != nil {
			return nil, err
		} else {
			document.Root.Find(path).Set(property.Name, value)
		}
		src = document.Bytes()
	}
	next, err := Parse(p.Name, src, p.opts)
	if fault, ok := errors.AsType[*Error](err); ok {
		return nil, fmt.Errorf("line %d would be broken: %s", fault.Line, fault.Message)
	}
	others := func(of *Page) []Segment {
		return lists.Filter(of.Segments, func(s Segment) bool { return b.Kind == Verbatim || !strings.HasPrefix(s.Key, b.Key) })
	}
	if !slices.EqualFunc(others(p), others(next), func(a, b Segment) bool { return a.Key == b.Key && a.Text.Equal(b.Text) }) {
		return nil, errors.New("the page's text would be read differently; close each quote and tag, or edit the whole page")
	}
	return next, nil
}

// addRichParagraph is [Page.AddParagraph] below a segment of rich text.
func (p *Page) addRichParagraph(s Segment, typed string) (*Page, error) {
	property, _ := p.propertyAt(s.Key) // a segment's key names one
	_, _, item := SplitKey(s.Key)
	text, at := property.Items[max(item, 0)], property.Offsets()[max(item, 0)]
	from, _ := slices.BinarySearch(at, s.End)
	var ends []int
	for _, match := range FormatOf(".html").paragraphs.blockEnd().FindAllStringIndex(text[from:], placesTried) {
		ends = append(ends, at[from+match[1]])
	}
	block := docview.Escape("\n<p>"+html.EscapeString(typed)+"</p>", property.Place())
	for _, end := range append(ends, at[len(text)]) {
		next, err := Parse(p.Name, splice(p.Source, []edit{{span{end, end}, block}}), p.opts)
		if err == nil && p.gainsParagraph(next, end) {
			return next, nil
		}
	}
	return nil, errNoParagraph
}
