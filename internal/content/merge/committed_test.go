package merge

import (
	"cmp"
	"strings"
	"testing"
)

func TestCommitted(t *testing.T) {
	const master = "# Sale\n\nSave 30% until Sunday.\n\nDelivery is free.\n\n```\nbuy now\n```\n\nReturns are easy.\n\nRead [the terms](/terms#old) first.\n\n" +
		"<Cards\n  items={[\n    { title: 'Warm boots', href: '/boots' },\n  ]}\n/>\n"
	const boots, hats = "'/boots' },\n", "'/boots' },\n    { title: 'Wool hats', href: '/hats' },\n"
	type swap = [2]string
	for name, c := range map[string]struct {
		master, edit, commit swap // to the master, to the copy here, and to the copy as it was before either
		together, afresh     bool
		seen                 bool // the committer had the new master
		want, lacks          []string
		flag, proposal       string
	}{
		"a rollout elsewhere": {master: swap{"30%", "40%"}, commit: swap{"IS FREE", "offerte"}, want: []string{"40%", "offerte"}},
		"an edit elsewhere":   {edit: swap{"EASY", "faciles"}, commit: swap{"IS FREE", "offerte"}, want: []string{"faciles", "offerte"}},
		"the same edit":       {edit: swap{"IS FREE", "offerte"}, commit: swap{"IS FREE", "offerte"}, want: []string{"offerte"}},
		"an edit of the same text": {
			edit: swap{"IS FREE", "gratuite"}, commit: swap{"IS FREE", "offerte"}, want: []string{"offerte"},
			flag: "conflict: luc committed this text, while anne had changed it here", proposal: "DELIVERY gratuite.",
		},
		"a rollout of the same text": {
			master: swap{"30%", "40%"}, commit: swap{"SAVE", "Gagnez"}, want: []string{"Gagnez 30%"},
			flag: "conflict: luc edited this text, and the master has since changed", proposal: "SAVE 40% UNTIL SUNDAY.",
		},
		"the master's new number":  {master: swap{"30%", "40%"}, commit: swap{"SAVE 30%", "Gagnez 40%"}, want: []string{"Gagnez 40%"}},
		"together with its source": {master: swap{"Sunday", "Monday"}, commit: swap{"SUNDAY", "lundi"}, together: true, want: []string{"lundi"}, lacks: []string{"MONDAY"}},
		"a translation of what the master added": {
			master: swap{"free.\n", "free.\n\nGift wrapping costs a little more.\n"}, commit: swap{"FREE.\n", "FREE.\n\nLe papier cadeau coûte un peu plus.\n"},
			want: []string{"cadeau"}, lacks: []string{"GIFT"}, flag: "outdated: the master has added",
		},
		"added together": {
			master: swap{"free.\n", "free.\n\nGift wrapping costs a little more.\n"}, commit: swap{"FREE.\n", "FREE.\n\nLe papier cadeau coûte un peu plus.\n"},
			together: true, want: []string{"cadeau"}, lacks: []string{"GIFT"},
		},
		"two additions of the region's": {
			edit: swap{"FREE.\n", "FREE.\n\nSauf en Corse et en Belgique.\n"}, commit: swap{"FREE.\n", "FREE.\n\nComptez environ trois jours.\n"},
			want: []string{"Corse", "trois jours"},
		},
		"an edit of what the master removed": {master: swap{"Delivery is free.\n\n", ""}, commit: swap{"IS FREE", "offerte"}, want: []string{"offerte"}, flag: "conflict: luc committed a change"},
		"a removal of what was edited":       {edit: swap{"IS FREE", "gratuite"}, commit: swap{"DELIVERY IS FREE.\n\n", ""}, lacks: []string{"DELIVERY"}, flag: `gratuite.", which a commit by luc leaves out`},
		"code that both changed":             {master: swap{"buy now", "buy later"}, commit: swap{"buy now", "achetez"}, want: []string{"achetez"}, flag: "buy later"},
		"code that both changed together":    {master: swap{"buy now", "buy later"}, commit: swap{"buy now", "achetez"}, together: true, want: []string{"achetez"}},
		"code that both added": {
			master: swap{"easy.\n", "easy.\n\n```\nshop --return 7 # a week\n```\n"}, commit: swap{"EASY.\n", "EASY.\n\n```\nshop --return 7 # une semaine\n```\n"},
			want: []string{"--return", "semaine"}, flag: "a week",
		},
		"the master's new link and words": {
			master: swap{"the terms](/terms#old)", "our rules](/terms#new)"}, commit: swap{"THE TERMS](/terms#old)", "nos règles](/fr/terms#new)"}, seen: true, want: []string{"nos règles"},
		},
		"only the master's new link": {
			master: swap{"the terms](/terms#old)", "our rules](/terms#new)"}, commit: swap{"#old", "#new"}, seen: true, want: []string{"THE TERMS"},
			flag: "conflict: luc edited this text", proposal: "READ OUR RULES FIRST.",
		},
		"the master's new link, with an anchor of its own": {
			master: swap{"the terms](/terms#old)", "our rules](/terms#new)"}, commit: swap{"THE TERMS](/terms#old)", "nos règles](/terms#nouveau)"}, seen: true, want: []string{"#nouveau"},
		},
		"a link that both changed": {
			master: swap{"#old", "#new"}, commit: swap{"#old", "#nouveau"}, want: []string{"#nouveau"}, flag: "conflict: luc committed this text", proposal: "READ THE TERMS FIRST.",
		},
		"a tag that both added, in different places": {
			master: swap{"free.\n", "free.\n\n<LinkCard title=\"Wool hats\" href=\"/hats\" />\n"}, commit: swap{"EASY.\n", "EASY.\n\n<LinkCard title=\"Bonnets\" href=\"/hats\" />\n"},
			want: []string{"Bonnets", "/hats"},
		},
		"a card that both added": {master: swap{boots, hats}, commit: swap{boots, strings.Replace(hats, "Wool hats", "Bonnets", 1)}, want: []string{"Bonnets", "/hats"}},
		"a card that was reworded here": {
			master: swap{boots, hats}, edit: swap{"WOOL HATS", "Chapeaux"}, commit: swap{boots, strings.Replace(hats, "Wool hats", "Bonnets", 1)}, want: []string{"Bonnets"},
			flag: "while anne had changed it", proposal: "Chapeaux",
		},
		"no base": {
			edit: swap{"IS FREE", "gratuite"}, commit: swap{"EASY", "faciles"}, afresh: true, want: []string{"faciles"},
			flag: "while anne had changed it", proposal: "DELIVERY gratuite.",
		},
	} {
		t.Run(name, func(t *testing.T) {
			target := Target{Name: "fr.mdx"}
			before := parse(t, "en.mdx", master)
			first, _ := New(before, target)
			base := shout(first, target)
			changed := func(src []byte, s swap) string { return strings.Replace(string(src), s[0], s[1], 1) }
			ours, _, _ := Roll(base, parse(t, "en.mdx", changed(before.Source, c.master)), target)
			ours = shout(ours, target)
			ours = Saved(parse(t, "fr.mdx", changed(ours.Page.Source, c.edit)), "anne", []Copy{ours})
			commit := Commit{By: "luc", Base: base.Page, Page: parse(t, "fr.mdx", changed(base.Page.Source, c.commit))}
			if c.together {
				commit.Master, commit.MasterBefore = ours.Master, before
			}
			if c.seen {
				commit.Master = ours.Master
			}
			if c.afresh {
				commit.Base = nil
			}
			next, _ := Committed(ours, commit)
			next = stored(t, next)
			got := string(next.Page.Source)
			for _, text := range c.want {
				if strings.Count(got, text) != 1 {
					t.Errorf("want %q once in:\n%s", text, got)
				}
			}
			for _, text := range c.lacks {
				if strings.Contains(got, text) {
					t.Errorf("want no %q in:\n%s", text, got)
				}
			}
			for i, s := range next.Page.Segments {
				if o := next.Lineage.Segments[i]; s.Text.Plain() == "Bonnets" && o.By != "luc" {
					t.Errorf("the committer's wording is credited as %+v", o)
				}
			}
			flags, said, proposal := Flags(next), "", ""
			if len(flags) > 0 {
				said = flags[0].Check + ": " + flags[0].Message
				if text, ok := next.Proposal(flags[0].Segment); ok {
					proposal = text.Plain()
				}
			}
			if len(flags) != min(len(c.flag), 1) || !strings.Contains(said, c.flag) || proposal != c.proposal {
				t.Errorf("flags %v with the proposal %q; want %s with %q", flags, proposal, cmp.Or(c.flag, "none"), c.proposal)
			}
		})
	}
}
