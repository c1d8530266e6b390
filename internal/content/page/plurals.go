package page

import (
	"slices"
	"strings"
	"sync"

	"github.com/signoff/signoff/internal/content/message"
	"github.com/signoff/signoff/internal/text/cldr"
)

// A Plural is a master's message that has a key for each form, as hats_one and hats_other.
type Plural struct {
	*message.Choice
	ID       string // see [FormKey]
	Segments []int  // of its branches
}

// Source returns the segment that a form is translated from.
func (pl *Plural) Source(f message.Form) int {
	return pl.Segments[slices.IndexFunc(pl.Branches, func(b message.Branch) bool { return b.Selector == f.From })]
}

// A FormKey is a value's key, read as a message and a plural category. Only the
// master can tell whether it is one: "step_two" may be no form.
type FormKey struct {
	ID       string // names the message in a master and in its copies
	Category string // empty for a key that ends in none
}

// A catalog is what is known of a page of keys and values as a whole. It is worked out when it is first asked for.
type catalog struct {
	readForms, readLibrary sync.Once

	keys      []FormKey           // by segment
	forms     map[string][]string // each message's categories, also those whose value has no words
	plurals   []*Plural
	byID      map[string]*Plural
	bySegment map[int]*Plural
	library   message.Library
}

// IsMessage reports whether a segment is a value in a page of keys and values, and so may have a message library's syntax.
func (p *Page) IsMessage(segment int) bool { return p.Segments[segment].form.isMessage }

// HasChoice reports whether a segment has several forms within its value, as ICU's plurals do.
func (p *Page) HasChoice(segment int) bool {
	return p.IsMessage(segment) && message.Parse(p.Raw(segment), p.library()).HasChoice()
}

// Plurals returns the page's messages that have a key for each form.
func (p *Page) Plurals() []*Plural { return p.readForms().plurals }

// Plural returns the message with an ID, or nil.
func (p *Page) Plural(id string) *Plural { return p.readForms().byID[id] }

// PluralOf returns the message that a segment is a form of, or nil.
func (p *Page) PluralOf(segment int) *Plural { return p.readForms().bySegment[segment] }

// FormKeys returns the key of each segment, or nil for a page that is not keys and values.
func (p *Page) FormKeys() []FormKey { return p.readForms().keys }

// Categories returns those that the page has a key for in a message, in its order.
func (p *Page) Categories(id string) []string { return p.readForms().forms[id] }

// library returns the library that the page's messages seem to be written for.
func (p *Page) library() message.Library {
	c := p.catalog
	if c == nil {
		return message.Lenient
	}
	c.readLibrary.Do(func() {
		var values []string
		for _, b := range p.blocks {
			if b.Segment >= 0 {
				values = append(values, p.Raw(b.Segment))
			} else if !strings.Contains(b.Value, `":`) && !strings.Contains(b.Value, "\n") { // not a whole object
				values = append(values, b.Value)
			}
		}
		c.library = message.Detect(values)
	})
	return c.library
}

var noCatalog catalog

func (p *Page) readForms() *catalog {
	if p == nil || p.catalog == nil {
		return &noCatalog
	}
	p.catalog.readForms.Do(func() {
		p.catalog.readKeys(p)
		p.catalog.findPlurals(p)
	})
	return p.catalog
}

func (c *catalog) readKeys(p *Page) {
	// go-i18n's first format lists its messages, each with an id, and a list's positions shift.
	ids := map[string]string{}
	for _, b := range p.blocks {
		if item, ok := strings.CutSuffix(b.Key, "].id"); ok && b.Segment < 0 {
			ids[item] = b.Value
		}
	}
	c.keys, c.forms = make([]FormKey, len(p.Segments)), map[string][]string{}
	for _, b := range p.blocks {
		key := FormKey{ID: b.Key}
		if stem, category := message.SplitKey(b.Key); category != "" {
			key = FormKey{stem[:max(len(stem)-1, 0)], category}
		}
		if end := strings.LastIndexByte(key.ID, ']'); end >= 0 && ids[key.ID[:end]] != "" {
			key.ID = "[" + ids[key.ID[:end]] + key.ID[end:]
		}
		if key.Category != "" {
			c.forms[key.ID] = append(c.forms[key.ID], key.Category)
		}
		if b.Segment >= 0 {
			c.keys[b.Segment] = key
		}
	}
}

func (c *catalog) findPlurals(p *Page) {
	if len(c.forms) == 0 {
		return
	}
	var ids []string
	segments, isPlain := map[string][]int{}, map[string]bool{}
	for i, key := range c.keys {
		switch {
		case key.Category == "":
			isPlain[key.ID] = true
		case segments[key.ID] == nil:
			ids = append(ids, key.ID)
			fallthrough
		default:
			segments[key.ID] = append(segments[key.ID], i)
		}
	}
	mixed := mixedTables(p.blocks)
	c.byID, c.bySegment = map[string]*Plural{}, map[int]*Plural{}
	for _, id := range ids {
		forms := segments[id]
		if len(forms) != len(c.forms[id]) || len(forms) != len(slices.Compact(slices.Sorted(slices.Values(c.forms[id])))) {
			continue // a form has no words, or is given twice
		}
		var wordings []message.Wording
		for _, i := range forms {
			wordings = append(wordings, message.Wording{Category: c.keys[i].Category, Value: p.Raw(i)})
		}
		stem, _ := message.SplitKey(p.Segments[forms[0]].Key)
		choice := message.NewKeyed(stem, wordings, isPlain[id])
		if choice == nil || mixed[stem] && (choice.Variable == "" || len(forms) == 1) {
			continue
		}
		plural := &Plural{choice, id, forms}
		c.plurals, c.byID[id] = append(c.plurals, plural), plural
		for _, i := range forms {
			c.bySegment[i] = plural
		}
	}
}

// mixedTables returns the stems of the tables that have other keys than forms, as a list of choices that ends in "other" has.
func mixedTables(blocks []Block) map[string]bool {
	mixed := map[string]bool{}
	for _, b := range blocks {
		start := strings.LastIndexByte(b.Key, '.') + 1
		if last := strings.ToLower(b.Key[start:]); last != "" && !goI18nData[last] && !slices.Contains(cldr.Categories, cldr.Category(last)) {
			mixed[b.Key[:start]] = true
		}
	}
	return mixed
}

// matchForm matches a plural form as its "other", so that keys need not name the forms of every language.
func (r *reader) matchForm(at valuePath) keyMatch {
	if r.page.catalog == nil {
		return unnamed
	}
	stem, category := message.SplitKey(at.keys)
	if category == "" || category == "other" || r.page.opts.leavesOut(at) {
		return unnamed
	}
	at.keys, at.last = stem+"other", strings.TrimSuffix(at.last, category)+"other"
	return r.matchKey(at)
}
