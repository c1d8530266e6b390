package xliff

import (
	"bytes"
	"encoding/csv"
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
		fmt.Fprintf(b, `  <file original="%s" source-language="%s" target-language="%s" datatype="plaintext">`+"\n",
			attribute(f.Original), attribute(f.Source), attribute(f.Target))
		if err := writeHeader(b, f); err != nil {
			return fmt.Errorf("write XLIFF for %s: %w", f.Original, err)
		}
		b.WriteString("    <body>\n")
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

// writeHeader keeps to the order that the schema has.
func writeHeader(b *bytes.Buffer, f File) error {
	if f.Job == "" && len(f.Glossary)+len(f.Notes) == 0 {
		return nil
	}
	b.WriteString("    <header>\n")
	if f.Job != "" {
		fmt.Fprintf(b, `      <phase-group><phase phase-name="order" process-name="translation" job-id="%s"/></phase-group>`+"\n", attribute(f.Job))
	}
	if len(f.Glossary) > 0 {
		rows := [][]string{{f.Source, f.Target}}
		for _, term := range f.Glossary {
			rows = append(rows, []string{term.Source, term.Target})
		}
		var table strings.Builder
		if err := csv.NewWriter(&table).WriteAll(rows); err != nil {
			return err
		}
		fmt.Fprintf(b, `      <glossary><internal-file form="text/csv">%s</internal-file></glossary>`+"\n", replaceIllegal(escape(table.String())))
	}
	writeNotes(b, "      ", f.Notes)
	b.WriteString("    </header>\n")
	return nil
}

func writeNotes(b *bytes.Buffer, indent string, notes []string) {
	for _, note := range notes {
		fmt.Fprintf(b, `%s<note from="signoff">%s</note>`+"\n", indent, replaceIllegal(escape(note)))
	}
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
	writeNotes(b, "        ", u.Notes)
	for _, a := range u.Alternatives {
		kind := `alttranstype="previous-version"`
		if a.Percent > 0 {
			kind = fmt.Sprintf(`match-quality="%d%%"`, a.Percent)
		}
		fmt.Fprintf(b, `        <alt-trans %s origin="%s"><source>%s</source><target>%s</target></alt-trans>`+"\n",
			kind, attribute(a.Origin), replaceIllegal(a.Source), replaceIllegal(a.Target))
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
