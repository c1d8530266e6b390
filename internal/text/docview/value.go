package docview

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"
)

// A Value is what a property holds.
type Value struct {
	Type  string   // such as "Date" or "Boolean"; "" where none is written
	List  bool     // it is written in brackets
	Items []string // exactly one, unless it is a list
}

var types = []string{
	"String", "Long", "Double", "Decimal", "Boolean", "Date", "Name", "Path", "URI",
	"Reference", "WeakReference", "Binary", "BinaryRef", "undefined",
}

// String returns a single value with no type.
func String(text string) Value { return Value{Items: []string{text}} }

// List returns a list with no type.
func List(items ...string) Value { return Value{List: true, Items: items} }

// Typed returns a single value of a type such as "Boolean".
func Typed(kind, text string) Value { return Value{Type: kind, Items: []string{text}} }

// Text returns the first item, or "".
func (v Value) Text() string {
	if len(v.Items) == 0 {
		return ""
	}
	return v.Items[0]
}

// IsString reports whether the value is of the type String, written or not.
func (v Value) IsString() bool { return v.Type == "" || v.Type == "String" || v.Type == "undefined" }

// Equal reports whether the repository would hold the same for both.
func (v Value) Equal(other Value) bool {
	return (v.Type == other.Type || v.IsString() && other.IsString()) && v.List == other.List && slices.Equal(v.Items, other.Items)
}

// Check returns an error if an item is not of the value's type.
func (v Value) Check() error {
	for _, item := range v.Items {
		var err error
		var example string
		switch v.Type {
		case "Long":
			_, err = strconv.ParseInt(item, 10, 64)
			example = "a whole number"
		case "Double", "Decimal":
			_, err = strconv.ParseFloat(item, 64)
			example = "a number such as 49.90"
		case "Date":
			_, err = time.Parse("2006-01-02T15:04:05.000Z07:00", item)
			example = "a date such as 2030-12-31T09:00:00.000+01:00"
		case "Boolean":
			if item != "true" && item != "false" {
				err = strconv.ErrSyntax
			}
			example = "true or false"
		}
		if err != nil {
			return fmt.Errorf("%q is not of the type %s; write %s", item, v.Type, example)
		}
	}
	return nil
}

// A Place says where a text is written, which decides what it must escape.
type Place struct {
	First        bool // it starts a single value, where [ and { have a meaning
	InList       bool
	SingleQuoted bool
}

// Place returns the place of a text inside the property's value.
func (p Property) Place() Place {
	return Place{InList: p.List, SingleQuoted: strings.HasSuffix(p.equals, "'")}
}

// Escape writes text for an attribute, with FileVault's escapes and XML's.
func Escape(text string, at Place) string {
	var b strings.Builder
	for i, c := range text {
		switch {
		case c == '\\', c == ',' && at.InList, i == 0 && at.First && (c == '[' || c == '{'):
			b.WriteByte('\\')
			b.WriteRune(c)
		case c == '&':
			b.WriteString("&amp;")
		case c == '<':
			b.WriteString("&lt;")
		case c == '"':
			b.WriteString("&quot;")
		case c == '\'' && at.SingleQuoted:
			b.WriteString("&apos;")
		case c == '\n', c == '\r', c == '\t':
			fmt.Fprintf(&b, "&#x%x;", c)
		case c < ' ', c == 0xfffe, c == 0xffff:
			fmt.Fprintf(&b, `\u%04x`, c)
		default:
			b.WriteRune(c)
		}
	}
	return b.String()
}

func (v Value) encode(singleQuoted bool) string {
	prefix := ""
	if v.Type != "" {
		prefix = "{" + v.Type + "}"
	}
	if !v.List {
		return prefix + Escape(v.Text(), Place{First: true, SingleQuoted: singleQuoted})
	}
	if len(v.Items) == 1 && v.Items[0] == "" {
		return prefix + `[\0]`
	}
	items := make([]string, len(v.Items))
	for i, item := range v.Items {
		items[i] = Escape(item, Place{InList: true, SingleQuoted: singleQuoted})
	}
	return prefix + "[" + strings.Join(items, ",") + "]"
}

// Offsets returns, for each item, where each of its bytes is written in the parsed
// source, and then where the item ends.
func (p Property) Offsets() [][]int {
	_, offsets, _ := decode(p.raw, true) // Parse has reported any error
	for _, item := range offsets {
		for i := range item {
			item[i] += p.ValueStart
		}
	}
	return offsets
}

// Unescape reads a part of an attribute as [Escape] writes it.
func Unescape(raw string) string {
	var b strings.Builder
	for s := (scanner{raw: raw}); s.more(); {
		if c, _, err := s.nextUnescaped(); c >= 0 && err == nil {
			b.WriteRune(c)
		}
	}
	return b.String()
}

// decode reads what stands between an attribute's quotes, which is valid XML.
func decode(raw string, withOffsets bool) (v Value, offsets [][]int, err error) {
	if !withOffsets && !strings.ContainsAny(raw, "&\\[{\n\r\t") {
		return String(raw), nil, nil
	}
	s := scanner{raw: raw}
	if s.skip('{') {
		if v.Type, err = s.readType(); err != nil {
			return String(raw), nil, err
		}
	}
	v.List = s.skip('[')
	var item []byte
	var at []int
	endItem := func(end int) {
		v.Items, item = append(v.Items, string(item)), item[:0]
		if withOffsets {
			offsets, at = append(offsets, append(at, end)), nil
		}
	}
	for first := s.at; s.more(); {
		start := s.at
		c, escaped, err := s.nextUnescaped()
		switch {
		case err != nil:
			return String(raw), nil, err
		case c < 0:
		case v.List && !escaped && c == ',':
			endItem(start)
		case v.List && !escaped && c == ']' && !s.more():
			if start > first {
				endItem(start)
			}
			return v, offsets, nil
		default:
			item = utf8.AppendRune(item, c)
			for withOffsets && len(at) < len(item) {
				at = append(at, start)
			}
		}
	}
	if v.List {
		return String(raw), nil, errors.New(`starts a list and does not end with ]; close it, or write \[ if it is text`)
	}
	endItem(s.at)
	return v, offsets, nil
}

// A scanner reads the characters of an attribute's value.
type scanner struct {
	raw string
	at  int
}

func (s *scanner) more() bool { return s.at < len(s.raw) }

var entities = map[string]rune{"amp": '&', "lt": '<', "gt": '>', "quot": '"', "apos": '\''}

// next returns a character as XML reads it, to which a line end or a tab is a space.
func (s *scanner) next() rune {
	c, size := utf8.DecodeRuneInString(s.raw[s.at:])
	s.at += size
	switch c {
	case '\r', '\n', '\t':
		if c == '\r' && strings.HasPrefix(s.raw[s.at:], "\n") {
			s.at++
		}
		return ' '
	case '&':
		name, _, closed := strings.Cut(s.raw[s.at:], ";")
		if !closed {
			return c
		}
		s.at += len(name) + 1
		digits, base := strings.TrimPrefix(name, "#"), 10
		if hex, ok := strings.CutPrefix(digits, "x"); ok {
			digits, base = hex, 16
		}
		if named, ok := entities[name]; ok {
			return named
		}
		code, _ := strconv.ParseUint(digits, base, 31) // the XML decoder has checked it
		return rune(code)
	}
	return c
}

func (s *scanner) skip(want rune) bool {
	ahead := *s
	if ahead.next() != want {
		return false
	}
	*s = ahead
	return true
}

// nextUnescaped returns a character as FileVault reads it, or -1 for \0, which stands for nothing.
func (s *scanner) nextUnescaped() (c rune, escaped bool, err error) {
	if c = s.next(); c != '\\' {
		return c, false, nil
	}
	if !s.more() {
		return 0, true, errors.New(`ends in a single backslash; write it as \\`)
	}
	switch c = s.next(); c {
	case '0':
		return -1, true, nil
	case 'u':
		c, err = s.readHex()
		if ahead := *s; utf16.IsSurrogate(c) && ahead.skip('\\') && ahead.skip('u') {
			low, _ := ahead.readHex() // what is no low half is read again by itself
			if whole := utf16.DecodeRune(c, low); whole != utf8.RuneError {
				c, *s = whole, ahead
			}
		}
	}
	return c, true, err
}

func (s *scanner) readHex() (rune, error) {
	code, err := strconv.ParseUint(string([]rune{s.next(), s.next(), s.next(), s.next()}), 16, 16)
	if err != nil {
		return 0, errors.New(`has \u without four hex digits; write a backslash as \\`)
	}
	return rune(code), nil
}

func (s *scanner) readType() (string, error) {
	var name []rune
	for s.more() && len(name) < 30 {
		c := s.next()
		if c != '}' {
			name = append(name, c)
			continue
		}
		if i := slices.Index(types, string(name)); i >= 0 {
			return types[i], nil
		}
		break
	}
	return "", fmt.Errorf(`has the unknown value type %q; use String, Long, Double, Decimal, Boolean, Date, Name or Path, or write \{ if it is text`, string(name))
}
