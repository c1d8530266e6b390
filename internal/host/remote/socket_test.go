package remote

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestADeepSiteNeedsNoLinkFromItsOwnFolder(t *testing.T) {
	site := filepath.Join(t.TempDir(), strings.Repeat("deep", 30))
	if err := os.Mkdir(site, 0o755); err != nil {
		t.Fatal(err)
	}
	t.Chdir(site)
	t.Setenv("TMPDIR", filepath.Join(site, "absent"))
	path := filepath.Join(site, "socket")
	listener, err := listen(path)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	conn, err := Dial(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
}
