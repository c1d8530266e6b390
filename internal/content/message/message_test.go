package message

import (
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/text/lists"
)

func TestVariables(t *testing.T) {
	for value, want := range map[string]string{
		"{name} { name } {0} {n, number} {d, date, short} {имя}": "{name} {name} {0} {n} {d, date} {имя}",
		"'{name}' '{' {'@'} \\{":                                 "{name}",
		"{{x}} {{- x}} {{ x, datetime }} {{{x}}} $t(a.b, {})":    "{{x}} {{x}} {{x, datetime}} {{{x}}} $t(a.b)",
		"{{ if .A }}{{ .Count | f 0 }}{{ end }} {{- . -}}":       "{{.Count}} {{.}}",
		"@:a.b-c @.lower:(d) @:{'e'}":                            "@:a.b-c @:d @:e",
		"%{a} %<b>05.2f %(c)s %name% %a1%%b1b%":                  "%{a} %{b} %(c)s %name% %b1b%",
		"%s %d %.2f %@ %ld %2$s %[1]d %%s":                       "%1$s %2$d %3$.2f %4$@ %5$ld %2$s %1$d",
		":attribute, :Other and :min-:max は:value":               ":attribute :other :min :max :value",
		"$1 ${x} $2 $USER$":                                      "$1 ${x} $2 $USER$",
		"%B %-d, %Y for %{name}":                                 "%{name}",

		"50% off, 100%sure, 20 % de plus, %50 indirim": "",
		"At 10:30, note: this, a:b, http://a.b, :-)":   "",
		"help@example.com, @acme, a | b":               "",
		"Only $1 a day":                                "",
		"$1 or $5":                                     "",
		"$1.50 and $10":                                "",
	} {
		if got := strings.Join(lists.Map(Variables(value), func(v Variable) string { return v.Name }), " "); got != want {
			t.Errorf("%q has %q, want %q", value, got, want)
		}
	}
}

func TestWhichBarsPartForms(t *testing.T) {
	for value, isPlural := range map[string]bool{
		"car | cars": true, "person | people": true, "One box|:count boxes": true, "{n} sheep | {n} sheep": true,
		"no apples | one apple | {count} apples": true, "{0} None|]0,Inf[ Some": true, "{total} file | {total} files": true,
		"{{ limit }} character|{{ limit }} characters": true, "Delete this file? | Delete these files?": true,

		"Home | Acme": false, "Boots | Shoes | Acme": false, "Acme | Page {n}": false, "Inbox | {count} unread": false, "{title} | {site}": false,
		"{0} | Acme": false, "Store | Acme Stores": false, "a || b": false, "Yes {'|'} no": false, "{{ .N | f }} pages": false, "| a | b |": false,
	} {
		if got := Parse(value, Lenient).HasChoice(); got != isPlural {
			t.Errorf("%q: plural is %v", value, got)
		}
	}
}

func TestDraftInTheMastersWords(t *testing.T) {
	for _, c := range []struct{ value, tag, want string }{
		{"{n, plural, =1 {a day} other {# days}}", "de", "{n, plural, =1 {a day} other {# days}}"},
		{"{n,plural,one{# day}other{# days}} ago", "cs", "{n, plural, one {# day ago} few {# days ago} many {# days ago} other {# days ago}}"},
		{"No. #1 has {n, plural, one {a day} other {# days}}", "ja", "No. #1 has {n, plural, other {# days}}"},
		{"{n, selectordinal, one {#st} two {#nd} few {#rd} other {#th}}", "hi", "{n, selectordinal, one {#st} two {#nd} few {#th} many {#th} other {#th}}"},
		{"{n, plural, one {'#' '{'} other {''#''}}", "en", "{n, plural, one {'#' '{'} other {''#''}}"},
		{"{n, plural, one {broken}", "ru", "{n, plural, one {broken}"},
		{"a day | {n} days", "ar", "{n} days | a day | {n} days | {n} days | {n} days | {n} days"},
		{"a day | {n} days", "ja", "{n} days"},
		{"a day|:count days", "ga", "a day|:count days|:count days"},
	} {
		d := Parse(c.value, Lenient).Draft(c.tag)
		if got := d.Write(lists.Map(d.Sentences, func(s Sentence) string { return s.Text })); got != c.want {
			t.Errorf("%q in %s is %q, want %q", c.value, c.tag, got, c.want)
		}
	}
}

func TestNestedPluralsDoNotMultiplyWithoutEnd(t *testing.T) {
	value := strings.Repeat("{n, plural, other {a ", maxDepth) + strings.Repeat("}}", maxDepth)
	if d := Parse(value, ICU).Draft("ar"); len(d.Sentences) > maxForms {
		t.Errorf("%d sentences", len(d.Sentences))
	}
	if Compare(value, value, "ar", ICU).Missing() == nil {
		t.Error("the forms that were left out are not reported")
	}
}

func FuzzAnyValues(f *testing.F) {
	f.Add("{n, plural, offset:1 =0 {a} one {# '{' b} other {{g, select, x {c} other {#}}}}", "{n, plural, few {l'{x}} other {%s}}")
	f.Add("{0} a|[2,*] :count b|]1,3[ c", "a|b||c|{1,2} d")
	f.Add("a | {n} as", "@:a | {'|'} | $1 | <1>")
	f.Fuzz(func(_ *testing.T, source, target string) {
		for _, tag := range []string{"ar", "ja", "fr", ""} {
			l := Detect([]string{source})
			d := Parse(source, l).Draft(tag)
			d.Write(lists.Map(d.Sentences, func(s Sentence) string {
				words, _ := l.Style("a", s).Encode(target, "{a}")
				return words + s.Label() + Added(s.Text, target)
			}))
			c := Compare(source, target, tag, l)
			_, _, _, _, _ = c.Broken(), c.MayBreak(), c.Missing(), c.Caveats(), c.Unseen()
			Doubts(c.Cases, tag)
			for _, one := range c.Cases {
				_ = target[one.Start:one.End]
				one.Changes(one.Text)
				one.WithoutOwnNumber(one.Target)
			}
		}
	})
}
