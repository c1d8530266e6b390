package built

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/signoff/signoff/internal/test/testenv"
)

var withNode = flag.Bool("node", false, "also build with the Node.js generators, which npm installs in the user's cache")

// A builder runs one generator.
type builder struct {
	name    string
	command []string // run in the site's folder; the output's folder is appended
	node    bool     // the command is of a package in the site's package.json
}

// Each is as strict as it can be made.
var builders = []builder{
	{name: "hugo", command: []string{"hugo", "--panicOnWarning", "--noBuildLock", "--destination"}},
	{name: "jekyll", command: []string{"jekyll", "build", "--strict_front_matter", "--disable-disk-cache", "--destination"}},
	{name: "mkdocs", command: []string{"mkdocs", "build", "--strict", "--site-dir"}},
	{name: "docusaurus", command: []string{"docusaurus", "build", "--no-minify", "--out-dir"}, node: true},
	{name: "starlight", command: []string{"astro", "build", "--outDir"}, node: true},
	{name: "vitepress", command: []string{"vitepress", "build", "docs", "--outDir"}, node: true},
}

// A workshop is a folder in which a generator can build.
type workshop struct {
	*testing.T
	builder
	dir     string
	program string
}

// newWorkshop skips the test if the generator is not at hand.
func newWorkshop(t *testing.T, b builder, packageJSON []byte) workshop {
	if !b.node {
		return workshop{t, b, t.TempDir(), testenv.Program(t, b.command[0])}
	}
	if !*withNode {
		t.Skip("needs -node")
	}
	packages := installPackages(t, packageJSON)
	// Node.js looks for packages in the folders above a file, so the sites lie below them.
	dir, err := os.MkdirTemp(packages, "test")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	return workshop{t, b, dir, filepath.Join(packages, "node_modules", ".bin", b.command[0])}
}

// installPackages returns a folder with the packages, which is kept from run to run.
func installPackages(t *testing.T, packageJSON []byte) string {
	cache, err := os.UserCacheDir()
	must(t, err)
	dir := filepath.Join(cache, "signoff-test", fmt.Sprintf("%.6x", sha256.Sum256(packageJSON)))
	must(t, os.MkdirAll(dir, 0o755))
	must(t, os.WriteFile(filepath.Join(dir, "package.json"), packageJSON, 0o644))
	run(t, dir, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline")
	return dir
}

// build builds the site in a folder, and fails the test if the generator does.
func (w workshop) build(source string) website {
	w.Helper()
	out, err := os.MkdirTemp(w.dir, "out")
	must(w.T, err)
	run(w.T, source, w.program, append(w.command[1:len(w.command):len(w.command)], out)...)
	return readWebsite(w.T, out)
}

func run(t *testing.T, dir, program string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "SOURCE_DATE_EPOCH=1767225600", "LC_ALL=C.UTF-8", "ASTRO_TELEMETRY_DISABLED=1", "NO_UPDATE_NOTIFIER=1", "NO_COLOR=1")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s %q: %v\n%s", filepath.Base(program), args, err, out)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
