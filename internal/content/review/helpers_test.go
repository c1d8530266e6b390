package review

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/site"
)

const layout = "language: en\nlayout: {master: 'en/{page}.{ext}', region: '{region}/{page}.{ext}'}\nlinks: /{region}/\n"

func settings(t testing.TB, more string) *site.Settings {
	t.Helper()
	s, err := site.Parse([]byte(layout + "regions: [fr, de, bn, es, hi, it, ja, ko, pt-br, ru, ur, zh-cn]\n" + more))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func parse(t testing.TB, src string) *page.Page {
	t.Helper()
	p, err := page.Parse("sale.md", []byte(src), page.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

const sale = `---
title: Summer sale
lang: en
price: 49.90
---

## This week

Save **30%** on all summer clothing until Sunday.

Linen shirts and light dresses are included.

Delivery is free on orders over €50.

- [Find a store](/en/stores/)

{{< banner offer="30%" >}}
`

var french = map[string]string{
	"Summer sale": "Soldes d’été",
	"This week":   "Cette semaine",
	`Save <g id="1">30%</g> on all summer clothing until Sunday.`: `Économisez <g id="1">30 %</g> sur la mode d’été jusqu’à dimanche.`,
	`Save <g id="1">40%</g> on all summer clothing until Sunday.`: `Économisez <g id="1">40 %</g> sur la mode d’été jusqu’à dimanche.`,
	"Linen shirts and light dresses are included.":                "Les chemises en lin et les robes légères en font partie.",
	"Delivery is free on orders over €50.":                        "La livraison est offerte au-delà de 50 €.",
	`<g id="1">Find a store</g>`:                                  `<g id="1">Trouver un magasin</g>`,
}

func toFrench(t testing.TB) merge.Target {
	return merge.Target{Name: "sale.md", Language: "fr", Link: settings(t, "").Link("fr")}
}

func translate(t testing.TB, c merge.Copy) merge.Copy {
	answers := map[string]merge.Answer{}
	for source, target := range french {
		answers[source] = merge.Answer{XML: target, Wording: merge.Memory, By: "model-written"}
	}
	c, _ = merge.Translate(c, toFrench(t), answers)
	return c
}

func untranslated(t testing.TB, master string) merge.Copy {
	t.Helper()
	c, err := merge.New(parse(t, master), toFrench(t))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func translated(t testing.TB) merge.Copy { return translate(t, untranslated(t, sale)) }

func replaced(t testing.TB, p *page.Page, oldNew ...string) *page.Page {
	t.Helper()
	src := string(p.Source)
	for pair := range slices.Chunk(oldNew, 2) {
		if !strings.Contains(src, pair[0]) {
			t.Fatalf("no %q in\n%s", pair[0], src)
		}
		src = strings.Replace(src, pair[0], pair[1], 1)
	}
	return parse(t, src)
}

// edited is the copy after a person saved it with replacements.
func edited(t testing.TB, c merge.Copy, oldNew ...string) merge.Copy {
	t.Helper()
	return merge.Saved(replaced(t, c.Page, oldNew...), "fr2", []merge.Copy{c})
}

// rolled is the copy after its master was saved with replacements.
func rolled(t testing.TB, c merge.Copy, oldNew ...string) merge.Copy {
	t.Helper()
	c, _, err := merge.Roll(c, replaced(t, c.Master, oldNew...), toFrench(t))
	if err != nil {
		t.Fatal(err)
	}
	return translate(t, c)
}

func said(checks []desk.Check) (lines []string) {
	for _, c := range checks {
		lines = append(lines, fmt.Sprintf("%d %s %s: %s", c.Line, c.Level, c.Check, c.Message))
	}
	return lines
}

func marked(text desk.Text) (s string) {
	for _, span := range text {
		s += fmt.Sprintf(map[desk.Change]string{"": "%s", desk.Added: "{+%s+}", desk.Removed: "[-%s-]"}[span.Change], desk.Text{span})
	}
	return s
}

// told gives each row a line: "line kind source | target", with any diffs.
func told(rows []desk.Row, keep func(desk.Row) bool) (lines []string) {
	for _, r := range rows {
		if keep != nil && !keep(r) {
			continue
		}
		if r.SourceDiff != nil {
			r.Source = r.SourceDiff
		}
		if r.TargetDiff != nil {
			r.Target = r.TargetDiff
		}
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprintf("%d %s %s %s | %s", r.Line, r.Kind, r.Label, marked(r.Source), marked(r.Target))), " "))
	}
	return lines
}

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got\n\t%s\nwant\n\t%s", strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
	}
}

// rowsOf returns Rows, having checked what must hold of any copy.
func rowsOf(t testing.TB, c merge.Copy, approved *merge.Copy, s *site.Settings, region string) []desk.Row {
	t.Helper()
	rows := Rows(c, Background{}, approved, s, region)
	var checks []desk.Check
	var lines, segments []int
	for _, r := range rows {
		checks = append(checks, r.Checks...)
		if r.Line > 0 {
			lines = append(lines, r.Line)
		}
		if r.Segment != desk.NoSegment {
			segments = append(segments, r.Segment)
		}
		if r.TargetDiff != nil && without(r.TargetDiff, desk.Removed) != r.Target.String() ||
			r.SourceDiff != nil && len(r.Source) > 0 && without(r.SourceDiff, desk.Removed) != r.Source.String() {
			t.Errorf("a diff does not hold its text: %+v", r)
		}
		if approved == nil && r.Changed || r.TargetDiff != nil && !r.Changed {
			t.Errorf("Changed is wrong: %+v", r)
		}
	}
	if want := Checks(c, Background{}, s, region); want == nil || !slices.Equal(checks, want) {
		t.Errorf("the rows have %q, the page %q", said(checks), said(want))
	}
	if len(lines) != len(c.Page.Blocks()) || !slices.IsSorted(lines) || len(segments) != len(c.Page.Segments) || !slices.IsSorted(segments) {
		t.Errorf("the rows are not the page: lines %v, segments %v", lines, segments)
	}
	return rows
}

func without(text desk.Text, change desk.Change) string {
	return slices.DeleteFunc(slices.Clone(text), func(s desk.Span) bool { return s.Change == change }).String()
}
