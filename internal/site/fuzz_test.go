package site

import (
	"io/fs"
	"os"
	"strings"
	"testing"
)

func FuzzParse(f *testing.F) {
	sample, err := os.ReadFile("../../sampledata/site/" + File)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(sample)
	const least = "language: en\nlayout: {master: 'c/{page}.{ext}', region: 'c/{page}.{region}.{ext}'}\nregions: [fr, pt-br]\n"
	for _, more := range []string{
		"links: /{region}/\nignore: ['*.tmp', /a/**/]\nassets: [static]\ntime_zone: Europe/Paris",
		"groups: {a: [b, x], b: [a]}\npeople: {x: {name: X, email: x@example.com}}\nglossary: {keep: [A], terms: {b: {fr: c}}}",
		"agents: {live: {type: directory, path: out}}\ntranslators: {t: {type: xliff, outbox: o, inbox: i}}\nrunner: {workers: 2, retry_delay: 2s, max_cpu: 75%}",
		"schedules: {s: {model: m, cron: '0 9 * * 1'}}\nmail: {host: localhost, from: a@example.com}\nbindings: {a.B: noop}",
	} {
		f.Add([]byte(least + more))
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		s, err := Parse(src)
		if err != nil {
			if !strings.HasPrefix(err.Error(), File+":") || strings.Contains(err.Error(), "\n") {
				t.Errorf("the error is %q", err)
			}
			return
		}
		s.Warnings()
		for _, r := range s.Regions {
			s.Members(s.Approvers(r.Name, ""))
			if name := s.CopyPath(Place{Page: "a/b", Ext: "md"}, r.Name); !fs.ValidPath(strings.TrimPrefix(name, "/")) {
				t.Errorf("a copy would be written to %q", name)
			}
		}
	})
}
