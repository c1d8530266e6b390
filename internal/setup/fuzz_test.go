package setup_test

import (
	"encoding/json"
	"io/fs"
	"strings"
	"testing"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/internal/exchange/aem"
	"github.com/signoff/signoff/internal/setup"
	"github.com/signoff/signoff/internal/setup/describe"
	"github.com/signoff/signoff/internal/setup/starter"
	"github.com/signoff/signoff/watcher"
)

func addStarters(f *testing.F, folder string) {
	names, _ := fs.Glob(starter.Files(), folder+"/*.yaml")
	if len(names) == 0 {
		f.Fatal("no starter files")
	}
	for _, name := range names {
		src, _ := fs.ReadFile(starter.Files(), name)
		f.Add(src)
	}
}

// refused reports whether there is an error, which must be one line about the file.
func refused(t *testing.T, err error) bool {
	if err != nil && (!strings.HasPrefix(err.Error(), "f.yaml:") || strings.Contains(err.Error(), "\n")) {
		t.Errorf("the error is %q", err)
	}
	return err != nil
}

func FuzzModel(f *testing.F) {
	addStarters(f, "workflows/models")
	f.Add([]byte("steps:\n- {id: s, parallel: [a, b]}\n- {id: a, script: 'x = 1', next: j}\n- {id: b, workflow: w, each: k, as: v}\n- {id: j, join: s}\n- {id: g, goto: s, limit: 2, when: 'a == 1'}"))
	f.Fuzz(func(t *testing.T, src []byte) {
		m, _, err := setup.ParseModel("f.yaml", src, aem.Options{})
		if refused(t, err) {
			return
		}
		describe.Model(m, nil)
		// An instance runs on the model as the store gives it back.
		var stored engine.Model
		data, err := json.Marshal(m)
		if err == nil {
			err = json.Unmarshal(data, &stored)
		}
		if err != nil || stored.Validate() != nil {
			t.Errorf("stored, it is not valid: %v, %v", err, stored.Validate())
		}
	})
}

func FuzzLauncher(f *testing.F) {
	addStarters(f, "workflows/launchers")
	f.Add([]byte("workflow: w\non: [added, moved]\nglob: /content/{a,b}/**\nexclude: ['/content/[a-c]?/*']\nwhere: {language: [fr, de-*], role: '!master'}\n"))
	f.Fuzz(func(t *testing.T, src []byte) {
		l, err := setup.ParseLauncher("f.yaml", src)
		if refused(t, err) {
			return
		}
		if _, why := l.Match(watcher.Event{Mask: l.On, Path: "/content/fr/sale.md", Properties: map[string]string{"role": "regional", "language": "fr-CA"}}); why == "" {
			t.Errorf("no account of %+v", l)
		}
	})
}
