package page

import (
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/text/lists"
)

var stringsOptions = Options{Keys: []string{"*"}, Strings: true, Languages: []string{"en", "fr", "no", "pt-BR"}}

func parseStrings(t *testing.T, name, src string) *Page {
	t.Helper()
	p, err := Parse(name, []byte(src), stringsOptions)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func segmentKeys(p *Page) string {
	return strings.Join(lists.Map(p.Segments, func(s Segment) string { return s.Key }), " ")
}

func TestAWildcardKeepsWhatIsNoProse(t *testing.T) {
	const kept = `url: /boots/
home: /about
permalink: boots
layout: wide
layout: Wide
identifier: about-us
pageRef: posts
weight: 10
weight: "10"
icon: rocket
icon: ArrowRight
pre: fas fa-home
symbol: mdi:home
class: card wide
buttonClass: btn btn-primary
color: teal
accent: "#ff00aa"
shade: rgb(0, 0, 0)
gap: 12px
id: hero
product_id: A12
visible: "true"
since: "2024-05-01"
dateFormat: Jan 2, 2006
date_format: MMM d, yyyy
contact: shop@example.com
contact: mailto:shop@example.com
target: _blank
variant: primary
event: add_to_cart
file: docs/guide.md
order: [":year", ":month"]
lang: python`
	const prose = `home: Home
next: next
to: to
ok: OK
url: URL
link: Read the guide
layout: Layout
layout: Page layout
color: Colour
color: Dark blue
weight: Weight
parent: Parent
id: Identifier
image: Picture
code_label: code
dark_mode: dark
per: /month
either: and/or
mail: e-mail
language: Language
regions: Regions
reply_to: answer
may: May`
	for line := range strings.Lines(kept) {
		if p := parseStrings(t, "en.yml", line); len(p.Segments) > 0 {
			t.Errorf("%q is translated", line)
		}
	}
	for line := range strings.Lines(prose) {
		if p := parseStrings(t, "en.yml", line); len(p.Segments) != 1 || len(p.All()) > 0 {
			t.Errorf("%q has %d segments and the properties %v", line, len(p.Segments), p.All())
		}
	}
}

func TestAWildcardKnowsMenusAndMessageFiles(t *testing.T) {
	for _, c := range []struct{ name, src, want string }{
		{"menus.toml", "[[main]]\nname = 'Boots'\nidentifier = 'Our Boots'\nparent = 'Shop'\npageRef = 'Boots'\nweight = 1\n[main.params]\nnote = 'new'", "main[0].name main[0].params.note"},
		{"go-i18n.toml", "[more]\ndescription = 'On a card'\nhash = 'abc'\nother = 'More'\n[card]\ndescription = 'Warm'\ntitle = 'Boots'", "more.other card.description card.title"},
		{"go-i18n.yaml", "- id: Read more\n  translation: Read more", "[0].translation"},
		{"chrome.json", `{"hi": {"message": "Hello $WHO$", "description": "A greeting", "placeholders": {"who": {"content": "$1", "example": "Ana"}}}}`, "hi.message"},
		{"dialog.json", `{"ok": "Fine", "error": {"message": "Failed", "description": "Try again"}}`, "ok error.message error.description"},
		{"app.arb", `{"@@locale": "en", "hi": "Hello", "@hi": {"description": "A greeting"}, "$schema": "some schema"}`, "hi"},
		{"rails.yml", "en:\n  nav:\n    home: Home", "nav.home"},
		{"rails.yml", "shared: &shared\n  ok: Fine\n'pt-BR':\n  <<: *shared\n  home: Home", "shared.ok home"},
		{"words.yml", "nav:\n  home: Home", "nav.home"},
		{"names.yml", "en:\n  name: English\nfr:\n  name: French", "en.name fr.name"},
	} {
		if got := segmentKeys(parseStrings(t, c.name, c.src)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestACopyIsCutLikeItsMaster(t *testing.T) {
	master := parseStrings(t, "en.yml", "layout: Page layout\ncolor: teal\nitems:\n- type: Full time\n- type: hidden\n")
	own := parseStrings(t, "fr.yml", "layout: disposition\ncolor: Bleu canard\nitems:\n- type: Temps plein\n- type: hidden\n")
	if got, want := segmentKeys(own.CutLike(master)), segmentKeys(master); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheRootKeyOfACopy(t *testing.T) {
	for _, c := range []struct{ master, src, name, tag, want string }{
		{"en.yml", "en:\n  a: Boots\n", "fr.yml", "fr", "fr:\n  a: Boots\n"},
		{"en.yml", "\ufeffen: &all\r\n  a: Boots\r\n", "no.yml", "no", "\ufeff\"no\": &all\r\n  a: Boots\r\n"},
		{"devise.en.yml", "'en':\n  a: Boots\n", "devise.pt-br.yml", "pt-BR", "'pt-br':\n  a: Boots\n"},
		{"english.yml", "en:\n  a: Boots\n", "brazil.yml", "pt-BR", "pt-BR:\n  a: Boots\n"},
		{"en.json", `{"en": {"a": "Boots"}}`, "fr.json", "fr", `{"fr": {"a": "Boots"}}`},
		{"en.yml", "fr:\n  a: France\n", "no.yml", "no", "fr:\n  a: France\n"},
		{"en.yml", "locale_name: English\nen: English\n", "fr.yml", "fr", "locale_name: Français\nen: English\n"},
		{"app_en.arb", `{"@@locale": "en", "a": "Boots"}`, "app_pt_BR.arb", "pt-br", `{"@@locale": "pt_BR", "a": "Boots"}`},
	} {
		if got := string(parseStrings(t, c.master, c.src).ForCopy(c.master, c.name, c.tag)); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestAMenuKeepsItsParents(t *testing.T) {
	for _, c := range []struct{ name, src, want string }{
		{"m.toml", "[[main]]\n  name = 'Shop'\n[[main]]\n  name = 'Boots'\n  parent = 'Shop'\n", "name = 'Shop'\n  identifier = 'Shop'\n"},
		{"m.yaml", "main:\n- name: Shop\n- name: Boots\n  parent: Shop\n", "- name: Shop\n  identifier: Shop\n"},
		{"m.json", `{"main": [{"name": "Shop"}, {"name": "Boots", "parent": "Shop"}]}`, `{"name": "Shop", "identifier": "Shop"}`},
	} {
		if got := string(parseStrings(t, c.name, c.src).ForCopy(c.name, c.name, "fr")); !strings.Contains(got, c.want) {
			t.Errorf("got %q, want %q in it", got, c.want)
		}
	}
}
