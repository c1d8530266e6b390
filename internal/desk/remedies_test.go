package desk

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// noRemedy has the commands that a message may name although they are no remedy, and why.
var noRemedy = map[string]string{
	"campaigns": "tab 2", "pages": "tab 2", "pages --status scheduled": "tab 2", "scheduled": "tab 2", "scheduled move --campaign": "M in the grid",
	"instances": "tab 3", "jobs": "tab 3", "inbox": "tab 1", "inbox --decided": "Y", "status": "the screen of problems",
	"spread": "U, or enter on its notice", "find --glossary --region": "enter on its notice",
	"history": "H", "comments": "the page", "show": "the page", "complete --route": "m",
	"init": "it writes the site's setup", "export": "it writes a folder on the machine", "package list": "it reads a folder on the machine",
	"delete": "it takes a list on the machine",
}

// inWords has the messages that ask an admin to act and name no command: the words of each, and how the screen answers it.
var inWords = map[string]string{
	"only an admin": "a refusal", "or an admin may": "a refusal", "use --as with an admin's": "a refusal", "Only an admin": "a refusal", "approvers, or an admin": "a refusal",
	"ask an admin": "an edit of the settings", "admin can look into": "the admin sees the cause", "needs an admin's attention": "the admin sees the cause",
	"changes wait for an admin": "a mail's subject", "An admin can see to this": "the screen of problems", "needs an admin": "the screen of problems",
	"start that workflow on the file again": "tab 3", "have a launcher take it": "an edit of the launchers",
}

// messages returns every string in the packages whose words can reach the inbox, by where it stands.
func messages(t *testing.T) map[string]string {
	all, files := map[string]string{}, token.NewFileSet()
	for _, folder := range []string{"../content", "../exchange", "../flow", "../host", "../ledger", "../setup", "../../engine", "../../tui"} {
		err := filepath.WalkDir(folder, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(files, name, nil, parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			for node := range ast.Preorder(file) {
				if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
					all[files.Position(literal.Pos()).String()], _ = strconv.Unquote(literal.Value)
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return all
}

func TestMessagesAndRemediesDoNotDriftApart(t *testing.T) {
	command, admin := regexp.MustCompile(`"signoff ([^"]*)"`), regexp.MustCompile(`(?i)\ban admin\b`)
	operands := regexp.MustCompile(` (%|[A-Z]|--html).*`)
	asked := map[RemedyKind]bool{RetryWorkflow: true} // a failure's cause is another program's words
	for where, text := range messages(t) {
		kinds := RemediesNamed(text)
		for _, kind := range kinds {
			asked[kind] = true
		}
		commands := command.FindAllStringSubmatch(text, -1)
		for _, m := range commands {
			named := []string{m[0]}
			if strings.HasPrefix(m[1], "%s") { // the message of a held burst
				named = []string{strings.Replace(m[0], "%s", "sync", 1), strings.Replace(m[0], "%s", "rollout", 1), strings.Replace(m[0], "%s", "rollout --stale", 1)}
			}
			for _, one := range named {
				if RemediesNamed(one) == nil && noRemedy[operands.ReplaceAllString(m[1], "")] == "" {
					t.Errorf("%s names %s, which has no key; give it a remedy", where, one)
				}
				for _, kind := range RemediesNamed(one) {
					asked[kind] = true
				}
			}
		}
		answered := false
		for words := range inWords {
			answered = answered || strings.Contains(text, words)
		}
		if admin.MatchString(text) && kinds == nil && commands == nil && !answered {
			t.Errorf("%s asks an admin to act, and has no remedy: %s", where, text)
		}
	}
	for _, r := range slices.DeleteFunc(slices.Clone(remedies()), func(r RemedyInfo) bool { return asked[r.Kind] }) {
		t.Errorf("no message asks for the remedy %s any more; has its wording changed?", r.Kind)
	}
}
