package xliff

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
)

// Write writes files as one XLIFF 1.2 document, or nothing if a unit is not
// well formed. A Target goes out as a draft, and counts if it comes back as it is.
func Write(w io.Writer, files []File) error {
	if len(files) == 0 {
		return errors.New("write XLIFF: there is nothing to translate")
	}
	b := bytes.NewBufferString(xml.Header + `<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2">` + "\n")
	for _, f := range files {
		fmt.Fprintf(b, `  <file original="%s" source-language="%s" target-language="%s" datatype="plaintext">`+"\n    <body>\n",
			attribute(f.Original), attribute(f.Source), attribute(f.Target))
		seen := map[string]bool{}
		for _, u := range f.Units {
			if u.ID == "" || seen[u.ID] {
				return fmt.Errorf("write XLIFF for %s: the id %q is empty or repeated", f.Original, u.ID)
			}
			seen[u.ID] = true
			if err := writeUnit(b, u); err != nil {
				return fmt.Errorf("write XLIFF for %s: unit %s: %w", f.Original, u.ID, err)
			}
		}
		b.WriteString("    </body>\n  </file>\n")
	}
	b.WriteString("</xliff>\n")
	_, err := b.WriteTo(w)
	return err
}

func writeUnit(b *bytes.Buffer, u Unit) error {
	state := "needs-translation"
	if u.Target != "" {
		state = "needs-review-translation"
	}
	start := b.Len()
	fmt.Fprintf(b, `      <trans-unit id="%s" xml:space="preserve">`+"\n", attribute(u.ID))
	fmt.Fprintf(b, "        <source>%s</source>\n", replaceIllegal(u.Source))
	fmt.Fprintf(b, `        <target state="%s">%s</target>`+"\n", state, replaceIllegal(u.Target))
	if u.Note != "" {
		fmt.Fprintf(b, "        <note>%s</note>\n", replaceIllegal(escape(u.Note)))
	}
	b.WriteString("      </trans-unit>\n")
	return xml.Unmarshal(b.Bytes()[start:], new(struct{}))
}

var escape = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace

func attribute(s string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(s)) // a Builder does not fail
	return b.String()
}

// replaceIllegal replaces the characters that XML cannot hold, one of which would make a
// tool refuse every page in the document.
func replaceIllegal(s string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF {
			return '\uFFFD'
		}
		return r
	}, s)
}
