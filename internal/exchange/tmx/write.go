// Package tmx reads and writes translation memories as TMX 1.4b. It knows nothing of sites or stores.
package tmx

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"html"
	"strings"

	"github.com/signoff/signoff/internal/text/lazy"
)

// An Entry is a source and its translation. Both are one line and XML-escaped, with
// inline codes as <g id="1">…</g> and <x id="2"/>, numbered in the source's order.
type Entry struct {
	SourceLanguage, Language string
	Source, Target           string
	Origin                   string // where the wording is from
}

// Write returns a document with a unit for each entry, since some tools read only two languages of a unit.
func Write(sourceLanguage, version string, entries []Entry) []byte {
	b := bytes.NewBufferString(xml.Header + `<tmx version="1.4">` + "\n")
	fmt.Fprintf(b, `  <header creationtool="signoff" creationtoolversion="%s" segtype="sentence" o-tmf="signoff" adminlang="en" srclang="%s" datatype="plaintext"/>`+"\n  <body>\n",
		escape(version), escape(sourceLanguage))
	for _, e := range entries {
		fmt.Fprintf(b, `    <tu srclang="%s">`+"\n"+`      <prop type="x-origin">%s</prop>`+"\n", escape(e.SourceLanguage), escape(e.Origin))
		for _, side := range [][2]string{{e.SourceLanguage, e.Source}, {e.Language, e.Target}} {
			fmt.Fprintf(b, `      <tuv xml:lang="%s"><seg>%s</seg></tuv>`+"\n", escape(side[0]), segment(side[1]))
		}
		b.WriteString("    </tu>\n")
	}
	b.WriteString("  </body>\n</tmx>\n")
	return b.Bytes()
}

func escape(s string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(s)) // a Builder does not fail
	return b.String()
}

var code = lazy.Regexp(`<([gx]) id="(\d+)"/?>|</g>`)

// segment writes our codes as TMX's. They are empty: what a code stands for is the page's, and not the memory's.
func segment(text string) string {
	var b strings.Builder
	var open []string
	done := 0
	for _, at := range code().FindAllStringSubmatchIndex(text, -1) {
		b.WriteString(escape(html.UnescapeString(text[done:at[0]])))
		done = at[1]
		switch last := len(open) - 1; {
		case at[2] >= 0 && text[at[2]] == 'x':
			fmt.Fprintf(&b, `<ph x="%s"/>`, text[at[4]:at[5]])
		case at[2] >= 0:
			open = append(open, text[at[4]:at[5]])
			fmt.Fprintf(&b, `<bpt i="%[1]s" x="%[1]s"/>`, text[at[4]:at[5]])
		case last >= 0:
			fmt.Fprintf(&b, `<ept i="%s"/>`, open[last])
			open = open[:last]
		}
	}
	b.WriteString(escape(html.UnescapeString(text[done:])))
	for i := range open { // a memory file may have left one open
		fmt.Fprintf(&b, `<ept i="%s"/>`, open[len(open)-1-i])
	}
	return b.String()
}
