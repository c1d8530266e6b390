package jobs_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAPackageChangesWhatRunsOnlyIfAllowed(t *testing.T) {
	t.Parallel()
	s := listed(t, "agents: {live: {type: directory, path: published, after: [sh, ./bin/deploy.sh]}}\nbindings: {Push: {command: [./push.sh]}}\n", 1)
	s.Write("workflows/models/count.yaml", "steps: [{id: count, command: [workflows/steps/count.sh]}]\n")
	for _, c := range []struct {
		file, text string
		refused    bool
	}{
		{"workflows/models/run.yaml", "steps: [{id: run, command: [./run.sh]}]\n", true},
		{"bin/deploy.sh", "true\n", true},
		{"push.sh", "true\n", true},
		{"workflows/steps/count.sh", "true\n", true},
		{"workflows/models/idle.yaml", "steps: [{id: idle, run: noop}]\n", false},
		{"static/example.sh", "true\n", false},
	} {
		zip := filepath.Join(t.TempDir(), "p.zip")
		must(0, os.WriteFile(zip, []byte(zipped(t, map[string]string{"jcr_root/" + c.file: c.text})), 0o600))(t)
		if c.refused {
			r := s.Run("package", "install", zip)
			if _, err := os.Stat(s.Path(c.file)); err == nil || r.Code != 1 || !strings.Contains(r.Err, "--allow-commands") {
				t.Errorf("%s was written, or its refusal has no remedy: %s", c.file, r.Err)
			}
			s.Must("package", "install", zip, "--allow-commands")
		} else {
			s.Must("package", "install", zip)
		}
		if got := s.Read(c.file); got != c.text {
			t.Errorf("%s holds %q", c.file, got)
		}
	}
}
