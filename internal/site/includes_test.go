package site

import (
	"slices"
	"testing"

	"github.com/signoff/signoff/internal/content/page"
)

func TestIncludedFiles(t *testing.T) {
	s, err := Parse([]byte(`
language: en
layout: {master: "docs/en/{page}.{ext}", region: "docs/{region}/{page}.{ext}"}
regions: {fr: {approvers: anne}}
`))
	if err != nil {
		t.Fatal(err)
	}
	const in = "/docs/fr/shop/a.mdx"
	for source, want := range map[string]string{
		`import Offer from '../../../parts/offer.mdx'`:     "/parts/offer.mdx",
		`import Offer from '@site/parts/offer.mdx'`:        "/parts/offer.mdx",
		`import hat from '~/assets/hat.png'`:               "/src/assets/hat.png",
		`import code from '!!raw-loader!./app.js'`:         "/docs/fr/shop/app.js",
		`import code from './app.js?raw'`:                  "/docs/fr/shop/app.js",
		`<<< @/snippets/app.js{2}`:                         "/snippets/app.js",
		`<!--@include: ./note.md{3,}-->`:                   "/docs/fr/shop/note.md",
		`--8<-- "snippets/offer.md:3"`:                     "/snippets/offer.md",
		`{% include offer.html size="big" %}`:              "/_includes/offer.html",
		`{% include_relative sizes.txt %}`:                 "/docs/fr/shop/sizes.txt",
		`{% include-markdown "shared/offer.md" %}`:         "/docs/fr/shared/offer.md",
		`{{% include "shared/offer" %}}`:                   "/docs/fr/shared/offer.md",
		`{{< readfile code="true" file="/data/a.yaml" >}}`: "/data/a.yaml",
		`[!INCLUDE [offer](../offer.md)]`:                  "/docs/fr/offer.md",
		`{{#include ../app.rs:2:10}}`:                      "/docs/fr/app.rs",
		`import Box from '../../../src/Box.jsx'`:           "",
		`import Tabs from '@theme/Tabs'`:                   "",
		`<!--@include: ../../../../above.md-->`:            "",
		"```\n{% include offer.html %}\n```":               "",
	} {
		p, err := page.Parse(in, []byte(source+"\n"), page.Options{})
		if err != nil {
			t.Fatalf("%s: %v", source, err)
		}
		var got []string
		for _, pointer := range p.Includes() {
			got = append(got, s.IncludedFiles(in, in, pointer)...)
		}
		if want == "" && got != nil || want != "" && !slices.Contains(got, want) {
			t.Errorf("%s may mean %q, want %q", source, got, want)
		}
	}
}
