package site

import (
	"fmt"
	"strings"
	"testing"
)

func withComponents(components string) (*Settings, error) {
	return Parse([]byte("language: en\nlayout: {master: 'en/{page}.md', region: '{region}/{page}.md'}\nregions: {fr: {approvers: anne}}\ncomponents:\n  " + components + "\n"))
}

func TestComponentsReachThePageReader(t *testing.T) {
	s, err := withComponents("LinkCard: {translate: [title, 1], keep: icon}\n  echarts: {body: Code}\n  Tab: {translate: []}")
	if err != nil {
		t.Fatal(err)
	}
	if got, want := fmt.Sprint(s.PageOptions("/en/a.md").Components), "map[echarts:{[] [] code} linkcard:{[title 1] [icon] } tab:{[] [*] }]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if other, _ := withComponents("echarts: {body: prose}"); other.Reading() == s.Reading() {
		t.Error("other components are read the same")
	}
}

func TestFaultyComponentsAreRefused(t *testing.T) {
	for components, want := range map[string]string{
		"Card: {body: cod}":                         `signoff.yaml:5: unknown kind of body "cod"; did you mean "code"?`,
		"Card: {translates: [a]}":                   `did you mean "translate"?`,
		"Card: {}":                                  `nothing is said of the component "Card"`,
		"<Card>: {body: code}":                      "write the name alone",
		"Card: {translate: 'title, text'}":          `"title, text" is not a prop`,
		"Card: {translate: [-1]}":                   "counted from 0",
		"Card: {translate: [a], keep: [A]}":         "in both translate and keep",
		"Card: {body: code}\n  card: {body: prose}": `signoff.yaml:6: the component "card" is given twice`,
	} {
		if _, err := withComponents(components); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", components, err, want)
		}
	}
}
