package merge

import (
	"fmt"
	"strings"
	"testing"
)

// typicalPage is a campaign page of about 1 kB, with 17 segments.
const typicalPage = `---
title: Summer sale
description: Boots and coats for less, until Sunday
lang: en
campaignId: summer
author: ana
---

# Everything for a wet summer

Save **30%** on [all our boots](/boots/) until Sunday, in store and online. Each pair is made by hand, and comes
with free repairs for as long as you wear it.

![A pair of boots on a wet path](/images/boots.jpg)

## What is included

- Free delivery on orders over €50
- Returns within 30 days, in any [store](/stores/)
- A tin of wax with every pair

| Model | Price |
|---|---|
| Low boot | €49 |
| High boot | €89.50 |

The offer cannot be combined with any other, and does not apply to gift cards. Prices include tax. Stock is limited,
and some sizes may sell out before the sale ends.

> The only pair that I have never had to dry by the fire. I have walked in them every day for three winters.
`

func regions() []Target {
	var all []Target
	for language := range strings.FieldsSeq("bn de es fr hi it ja ko pt-BR ru ur zh-CN") {
		all = append(all, Target{Name: "page.md", Language: language, Link: func(url string) string { return "/" + language + url }})
	}
	return all
}

func answersFor(c Copy) map[string]Answer {
	answers := map[string]Answer{}
	for _, source := range Sources(c) {
		answers[source] = Answer{XML: "é " + source, Wording: Machine}
	}
	return answers
}

func mustTranslate(b *testing.B, c Copy, t Target) Copy {
	c, damaged := Translate(c, t, answersFor(c))
	if damaged != nil {
		b.Fatal(damaged)
	}
	return c
}

// BenchmarkFirstRollout reads a master, and makes and translates 12 copies.
func BenchmarkFirstRollout(b *testing.B) {
	targets := regions()
	b.ReportAllocs()
	for b.Loop() {
		master := parse(b, "page.md", typicalPage)
		for _, t := range targets {
			c, err := New(master, t)
			if err != nil {
				b.Fatal(err)
			}
			mustTranslate(b, c, t)
		}
	}
}

// BenchmarkLaterRollout merges one changed paragraph into 12 translated copies.
func BenchmarkLaterRollout(b *testing.B) {
	targets, master := regions(), parse(b, "page.md", typicalPage)
	var copies []Copy
	for _, t := range targets {
		c, err := New(master, t)
		if err != nil {
			b.Fatal(err)
		}
		copies = append(copies, mustTranslate(b, c, t))
	}
	b.ReportAllocs()
	for b.Loop() {
		changed := parse(b, "page.md", strings.Replace(typicalPage, "30%", "40%", 1))
		for i, t := range targets {
			c, _, err := Roll(copies[i], changed, t)
			if err != nil || len(Sources(c)) != 1 {
				b.Fatal(fmt.Sprint(err, Sources(c)))
			}
			mustTranslate(b, c, t)
		}
	}
}
