package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

// A repository is a bare one on disk, with an author's clone and signoff's own, whose only agent is a git agent.
type repository struct {
	top, author, clone story
	folder             string // of the site in the repository
}

const frenchSale = "---\ntitle: Soldes\n---\n\nÉconomisez 30% maintenant.\n\nLa livraison est gratuite.\n\n![](/logo.svg)\n"

func newRepository(t *testing.T, folder string, cloneConfig ...string) repository {
	t.Parallel()
	r := repository{top: bareStory(t), folder: folder}
	r.author, r.clone = r.siteIn("author"), r.siteIn("clone")
	r.author.Write("signoff.yaml", sitetest.Settings+"agents:\n  pull-request: {type: git, remote: origin, branch: translations}\n")
	r.author.Write(saleMaster, "---\ntitle: Sale\n---\n\nSave 30% now.\n\nDelivery is free.\n\n![](/logo.svg)\n")
	r.author.Write(saleFrench, frenchSale)
	r.author.Write("static/logo.svg", "<svg>\n</svg>\n")
	r.top.shell(`git init -q --bare -b main origin.git; cd author; git init -qb main; git add -A; git commit -qm site
		git remote add origin ../origin.git; git push -qu origin main; git clone -q ` + strings.Join(cloneConfig, " ") + ` ../origin.git ../clone`)
	r.clone.Must("init")
	r.clone.Must("adopt")
	r.clone.shell("git add -A; git commit -qm signoff; git push -q")
	r.author.shell("git pull -q")
	r.clone.Must("sync")
	return r
}

func (r repository) siteIn(clone string) story {
	return story{&sitetest.Site{TB: r.top.TB, Dir: r.top.Path(clone + "/" + r.folder)}}
}

// push commits all that the author has changed.
func (r repository) push() {
	r.top.Helper()
	r.author.shell("git add -A; git commit -qm change; git pull -q --rebase; git push -q")
}

// changeSale has the author change the master, and signoff take that in.
func (r repository) changeSale(old, now string) {
	r.top.Helper()
	r.author.Replace(saleMaster, old, now)
	r.push()
	r.clone.Must("sync", "--pull")
}

func (r repository) origin(args string) string {
	r.top.Helper()
	return r.top.shell("git -C origin.git " + args)
}

// wantOnBranch checks that a file on the agent's branch has a text or, for "", that it is not there.
func (r repository) wantOnBranch(name, text string) {
	r.top.Helper()
	const branch = "translations"
	got := r.origin(fmt.Sprintf("show %s:%s 2>/dev/null || true", branch, strings.TrimPrefix(r.folder+name, "/")))
	if !strings.Contains(got, text) || text == "" && got != "" {
		r.top.Fatalf("%s on %s has %q, want %q\n%s", name, branch, got, text, r.clone.Run("status").Out)
	}
}

// checkOut returns a shallow clone of a branch, as a build server makes.
func (r repository) checkOut(branch string, config ...string) story {
	r.top.Helper()
	r.top.shell(`rm -rf ci; git clone -q --depth 1 ` + strings.Join(config, " ") + ` -b ` + branch + ` "file://$PWD/origin.git" ci`)
	return r.siteIn("ci")
}

// wantReady checks that the branch is on top of the authors', has only what was approved, and is as signoff means it.
func (r repository) wantReady() {
	r.top.Helper()
	r.origin("merge-base --is-ancestor main translations")
	r.checkOut("translations").Must("verify", "--tree")
	r.clone.Must("verify")
	r.clone.Must("status")
}

func (r repository) merge(how string) {
	r.top.Helper()
	r.author.shell("git pull -q; " + how + "; git push -q")
}

// wantExit1 runs a command that must fail, and print a text on either stream.
func (s story) wantExit1(text string, args ...string) {
	s.Helper()
	if r := s.Run(args...); r.Code != 1 || !strings.Contains(r.Out+r.Err, text) {
		s.Fatalf("signoff %s: exit %d, want 1 and %q:\n%s%s", strings.Join(args, " "), r.Code, text, r.Out, r.Err)
	}
}

const plainMerge = "git merge -q --no-ff --no-edit origin/translations"

func TestTheBranchHasWhatWasApprovedAndNothingElse(t *testing.T) {
	r := newRepository(t, "www")
	r.author.Write(bootsMaster, "Boots.\n\n![](boots.png)\n")
	r.author.Write("content/en/boots.png", "\x00first")
	r.changeSale("30%", "45%")
	r.wantOnBranch(saleFrench, "30%")
	const checkout = "git rev-parse HEAD; git ls-files --stage; git for-each-ref refs/heads; git status --porcelain -- content static"
	before := r.clone.shell(checkout)

	r.clone.Must("approve", saleFrench, bootsFrench, "--as", "fr1")
	r.wantOnBranch(saleFrench, "45%")
	r.wantOnBranch("/content/fr/boots.png", "first")
	r.wantOnBranch("/content/de/boots.md", "")
	r.wantOnBranch("/.approvals/de.jsonl", "")
	r.wantReady()
	r.clone.wantStatus(saleFrench, desk.Live)
	if log := r.origin("log --format=%B main..translations"); !strings.Contains(log, "www/content/fr/sale.md, approved by fr1") {
		t.Errorf("the commits say:\n%s", log)
	}
	if after := r.clone.shell(checkout); after != before {
		t.Errorf("the checkout went from\n%s\nto\n%s", before, after)
	}
	if status := r.clone.Must("status"); !strings.Contains(status, "origin/translations: 2 pages to merge into main") {
		t.Errorf("the status is:\n%s", status)
	}

	// A newer revision in review changes nothing, and the master's new picture reaches the copy after a merge too.
	r.changeSale("45%", "60%")
	r.wantOnBranch(saleFrench, "45%")
	r.merge(plainMerge)
	r.author.Write("content/en/boots.png", "\x00second")
	r.push()
	r.clone.Must("sync", "--pull")
	r.wantReady()
	r.clone.Must("approve", bootsFrench, "--as", "fr1")
	r.wantOnBranch("/content/fr/boots.png", "second")
	r.clone.Must("export", r.top.Path("out"))
	r.top.wantText("out/www"+saleFrench, "45%")

	r.author.shell("git rm -q content/en/boots.*")
	r.push()
	r.clone.Must("sync", "--pull")
	r.clone.Must("approve", bootsFrench, "--as", "fr1")
	r.wantOnBranch(bootsFrench, "")
	r.wantOnBranch("/content/fr/boots.png", "")
	r.wantReady()
}

func TestTheBranchHasARegionsOwnFiles(t *testing.T) {
	r := newRepository(t, "")
	const prices = "/content/fr/prices.csv"
	r.author.Write(prices, "10\n")
	r.push()
	r.checkOut("main").wantExit1("content/fr/prices.csv: no revision of it is approved", "verify", "--tree")
	r.clone.Must("sync", "--pull")
	r.clone.Must("approve", prices)
	r.wantReady()
	r.merge(plainMerge)
	r.clone.Must("sync", "--pull")

	r.clone.Write(prices, "20\n")
	r.clone.Must("sync")
	r.wantOnBranch(prices, "10")
	r.clone.Must("approve", prices)
	r.wantOnBranch(prices, "20")
	r.wantReady()
	r.clone.Must("unpublish", prices, "--yes")
	r.wantOnBranch(prices, "")
	r.wantReady()
}

func TestACommitToARegionsOwnFileIsReviewed(t *testing.T) {
	for _, name := range []string{"prices.csv", "_notice.md"} {
		t.Run(name, func(t *testing.T) {
			r := newRepository(t, "")
			file := "/content/fr/" + name
			r.author.Write("signoff.yaml", r.author.Read("signoff.yaml")+"ignore: [\"_*\"]\n")
			for _, price := range []string{"10", "20"} {
				r.author.Write(file, price+"\n")
				r.push()
				r.clone.Must("sync", "--pull")
				r.clone.wantText(file, price)
				r.clone.Must("approve", file)
				r.wantReady()
			}

			// A release that comes back leaves a newer save in review.
			r.clone.Write(file, "30\n")
			r.clone.Must("sync")
			r.clone.Must("approve", file)
			r.clone.Write(file, "40\n")
			r.clone.Must("sync")
			r.merge(plainMerge)
			r.clone.Must("sync", "--pull")
			r.clone.wantText(file, "40")
			r.clone.wantStatus(file, desk.InReview)

			r.author.shell("git rm -q ." + file)
			r.push()
			r.clone.Must("sync", "--pull")
			r.clone.Must("approve", file)
			r.wantOnBranch(file, "")
			if record := r.clone.shell("grep " + name + " .approvals/fr.jsonl || true"); strings.Contains(record, `"live"`) {
				t.Errorf("after the take-down, the record has %s", record)
			}
			r.wantReady()
		})
	}
}

func TestTheBranchFollowsAMove(t *testing.T) {
	for name, move := range map[string]string{
		"the master": "git mv content/en/sale.md content/en/offer.md",
		"both":       "git mv content/en/sale.md content/en/offer.md; git mv content/fr/sale.md content/fr/offer.md",
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepository(t, "")
			r.author.shell(move)
			r.push()
			r.clone.Must("sync", "--pull")
			r.origin("diff --quiet main translations")
			r.clone.Must("approve", "content/fr/offer.md")
			r.wantOnBranch("/content/fr/offer.md", "Économisez")
			r.wantOnBranch(saleFrench, "")
			r.wantReady()
			r.merge(plainMerge)
			r.clone.Must("sync", "--pull")
			r.clone.wantStatus("/content/fr/offer.md", desk.Live)
			r.origin("diff --quiet main translations")
		})
	}
}

func TestTheBranchFollowsEveryKindOfMerge(t *testing.T) {
	for name, how := range map[string]string{
		"merge":        plainMerge,
		"fast-forward": "git merge -q --ff-only origin/translations",
		"squash":       "git merge -q --squash origin/translations; git commit -qm squashed",
		"rebase":       "git commit -q --allow-empty -m other; git cherry-pick HEAD..origin/translations",
		"deleted":      plainMerge + "; git push -q origin :translations",
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepository(t, "")
			r.changeSale("30%", "45%")
			r.clone.Must("approve", saleFrench)
			r.merge(how)
			r.clone.Must("sync", "--pull")
			if ahead := r.origin("rev-list --ignore-missing translations ^main"); ahead != "" || len(r.clone.items()) > 0 {
				t.Fatalf("after the merge, the branch has %q\n%s", ahead, r.clone.Must("pages"))
			}
			r.changeSale("45%", "60%")
			r.clone.Must("approve", saleFrench)
			r.wantOnBranch(saleFrench, "60%")
			r.wantReady()
			r.merge(how)
			r.clone.Must("rollback", saleFrench) // before the merge is pulled
			r.wantOnBranch(saleFrench, "45%")
			r.wantReady()
			r.clone.wantExit1("content/fr/sale.md: it is not the revision that is approved", "verify", "--tree")
		})
	}
}

func TestTheBranchUndoesNoCommitOfTheAuthors(t *testing.T) {
	r := newRepository(t, "")
	r.changeSale("30%", "45%")
	r.author.Replace(saleFrench, "gratuite", "offerte")
	r.author.Replace(saleMaster, "title: Sale", "title: Sale\nweight: 2")
	r.push()
	r.clone.Must("approve", saleFrench)
	r.wantOnBranch(saleFrench, "offerte")
	r.wantOnBranch(saleMaster, "weight")
	r.clone.wantStatus(saleFrench, desk.Scheduled)
	if status := r.clone.Must("status"); !strings.Contains(status, `"signoff sync --pull" takes that in`) {
		t.Errorf("the status is:\n%s", status)
	}
	r.clone.Must("sync", "--pull")
	r.wantOnBranch(saleFrench, "offerte")
	r.checkOut("main").wantExit1("content/fr/sale.md", "verify", "--tree")

	// The approval of the merged text stays on the branch while the next revision is in review.
	r.clone.Must("approve", saleFrench)
	r.changeSale("45%", "60%")
	r.wantOnBranch(saleFrench, "45%")
	r.wantOnBranch(saleFrench, "offerte")
	r.wantReady()

	r.merge(plainMerge)
	r.author.Write("static/logo.svg", "<svg>new</svg>")
	r.push()
	r.clone.Must("approve", saleFrench)
	r.wantOnBranch("/static/logo.svg", "new")
	r.checkOut("translations").wantExit1("it shows static/logo.svg, and was approved with another version", "verify", "--tree")
	r.clone.Must("sync", "--pull")
	r.clone.Must("approve", saleFrench)
	r.wantReady()

	r.merge(plainMerge)
	r.author.shell("git rm -q content/fr/sale.md")
	r.push()
	r.clone.Must("sync")
	r.wantOnBranch(saleFrench, "")
	r.clone.Must("sync", "--pull")
	r.wantOnBranch(saleFrench, "")
}

func TestTheBranchKeepsOthersCommits(t *testing.T) {
	r := newRepository(t, "")
	r.changeSale("30%", "45%")
	r.clone.Must("approve", saleFrench)
	onBranch := func(script string) string {
		return r.author.shell("git fetch -q; git switch -qd origin/translations; " + script + "; git push -qf origin HEAD:translations; git rev-parse HEAD; git switch -q main")
	}
	amended := onBranch("echo fr > languages.txt; git add -A; git commit -q --amend --no-edit")
	r.changeSale("45%", "60%")
	r.clone.Must("approve", saleFrench)
	r.origin("merge-base --is-ancestor " + amended + " translations")
	r.wantOnBranch("/languages.txt", "fr")
	r.wantOnBranch(saleFrench, "60%")
	r.wantReady()

	// Their wording stays, and is named, until it is approved or repaired.
	edited := onBranch("sed -i.bak s/gratuite/offerte/ content/fr/sale.md; rm content/fr/*.bak; git commit -qam wording")
	r.clone.Must("sync")
	r.wantOnBranch(saleFrench, "offerte")
	r.clone.wantExit1("altered  /content/fr/sale.md", "verify")
	remedy := fmt.Sprintf("git restore --source %.12s -- content/fr/sale.md", edited)
	if status := r.clone.Must("status"); !strings.Contains(status, remedy) {
		t.Fatalf("the status is:\n%s", status)
	}
	r.clone.shell(remedy)
	r.clone.Must("sync")
	r.clone.Must("approve", saleFrench)
	r.wantReady()
	edited = onBranch("echo Bonjour > content/fr/new.md; echo Vite >> content/fr/sale.md; git add -A; git commit -qm more")
	r.clone.Must("verify", "--repair")
	r.wantOnBranch("/content/fr/new.md", "")
	r.origin("merge-base --is-ancestor " + edited + " translations")
	r.wantReady()

	// A conflict with the authors goes their way, and the admins are told.
	r.author.Write("languages.txt", "de")
	r.push()
	r.clone.Must("sync", "--pull")
	r.wantOnBranch("/languages.txt", "de")
	r.origin("merge-base --is-ancestor " + edited + " translations")
	if notices := r.clone.Must("notices"); !strings.Contains(notices, "languages.txt") {
		t.Errorf("the admin's notices:\n%s", notices)
	}
	r.wantReady()
}

func TestAFailedPushLosesNothing(t *testing.T) {
	const hook = `printf '#!/bin/sh\necho closed for the night >&2; exit 1\n' > %s; chmod +x %[1]s`
	for name, c := range map[string]struct{ harm, cause, mend string }{
		"offline":     {"mv origin.git away.git", "origin cannot be reached", "mv away.git origin.git"},
		"remote hook": {fmt.Sprintf(hook, "origin.git/hooks/pre-receive"), "closed for the night", "rm origin.git/hooks/pre-receive"},
		"local hook":  {fmt.Sprintf(hook, "clone/.git/hooks/pre-push"), "closed for the night", "rm clone/.git/hooks/pre-push"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepository(t, "")
			r.changeSale("30%", "45%")
			r.top.shell(c.harm)
			r.clone.Run("approve", saleFrench)
			r.clone.wantExit1(c.cause, "status")
			r.clone.wantStatus(saleFrench, desk.Scheduled)
			r.top.shell(c.mend)
			r.clone.Must("sync")
			r.wantOnBranch(saleFrench, "45%")
			r.wantReady()
		})
	}
}

func TestTheBranchNeedsNoForcedPush(t *testing.T) {
	r := newRepository(t, "")
	r.origin("config receive.denyNonFastForwards true")
	r.changeSale("30%", "45%")
	r.clone.Must("approve", saleFrench)
	r.changeSale("45%", "60%")
	r.wantOnBranch(saleFrench, "45%")
	r.wantReady()
	r.origin("branch -D translations")
	r.clone.wantExit1("altered  /content/fr/sale.md", "verify")
	r.clone.Must("sync")
	r.wantOnBranch(saleFrench, "45%")
}

func TestTheBranchBringsBackNoCommitThatTheAuthorsDropped(t *testing.T) {
	r := newRepository(t, "")
	r.changeSale("30%", "45%")
	r.author.Write("secret.txt", "a slip")
	r.push()
	r.clone.Must("approve", saleFrench)
	r.author.shell("git reset -q --hard HEAD~; git push -qf")
	r.clone.Must("sync")
	if history := r.origin("log --stat translations"); strings.Contains(history, "secret.txt") {
		t.Errorf("the branch has:\n%s", history)
	}
	r.wantOnBranch(saleFrench, "45%")
}

func TestTheBranchIsNeverTheAuthors(t *testing.T) {
	r := newRepository(t, "")
	r.origin("branch -m main trunk")
	r.clone.shell("git branch -m trunk; git fetch -qp; git branch -qu origin/trunk")
	r.clone.Replace("signoff.yaml", "branch: translations", "branch: trunk")
	r.clone.wantExit1("trunk is the authors' branch", "sync")
}

func TestAPushThatMeetsAnotherIsMadeAgain(t *testing.T) {
	r := newRepository(t, "")
	r.changeSale("30%", "45%")
	theirs := r.author.shell("git switch -qd; echo fr > languages.txt; git add -A; git commit -qm theirs; git rev-parse HEAD")
	// Theirs arrives after signoff has looked, and before it pushes.
	r.clone.shell(`git config remote.origin.receivepack 'git -C ../author push -q origin HEAD:translations 2>/dev/null; git receive-pack'`)
	r.clone.Must("approve", saleFrench)
	r.origin("merge-base --is-ancestor " + theirs + " translations")
	r.wantOnBranch(saleFrench, "45%")
}

func TestARemoteThatWantsAPasswordIsAFailure(t *testing.T) {
	r := newRepository(t, "")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer server.Close()
	r.clone.shell("git config credential.helper ''; git config http.proxy ''; git remote set-url origin " + server.URL + "/site.git")
	r.clone.wantExit1("with no question asked", "sync")
}

func TestAKillDuringAPushIsHarmless(t *testing.T) {
	for _, hook := range []string{"pre-receive", "post-receive"} {
		t.Run(hook, func(t *testing.T) {
			r := newRepository(t, "")
			r.changeSale("30%", "45%")
			r.top.shell(fmt.Sprintf(`printf '#!/bin/sh\nrm "$0"; kill -9 $(cat ../pid); exit 1\n' > origin.git/hooks/%s; chmod +x origin.git/hooks/%[1]s`, hook))
			r.clone.shell(`! sh -c 'echo $$ > ../pid; exec signoff --as ops approve content/fr/sale.md'`)
			r.clone.Must("sync")
			r.wantOnBranch(saleFrench, "45%")
			r.wantReady()
			if commits := r.origin("rev-list --count main..translations"); commits != "1" {
				t.Errorf("the branch has %s commits", commits)
			}
		})
	}
}

func TestANewCloneKeepsTheApprovalsOnTheBranch(t *testing.T) {
	r := newRepository(t, "")
	r.changeSale("30%", "45%")
	r.clone.Must("approve", saleFrench)
	r.top.shell("rm -rf clone; git clone -q origin.git clone; git clone -q origin.git patient")
	patient := r.siteIn("patient")
	patient.wantExit1("origin/translations has decisions on 1 page", "adopt")
	r.clone.Must("adopt", "--review")
	r.clone.Must("sync")
	if status := r.clone.Must("status"); !strings.Contains(status, "1 page to merge") {
		t.Errorf("status says:\n%s", status)
	}
	r.author.Write("README.md", "The site.\n")
	r.push()
	r.clone.Must("sync", "--pull")
	r.wantOnBranch(saleFrench, "45%")
	r.merge(plainMerge)
	r.clone.Must("sync")
	r.wantOnBranch(saleFrench, "45%")
	r.clone.Must("sync", "--pull")
	r.wantOnBranch(saleFrench, "45%")
	r.wantReady()

	patient.shell("git pull -q")
	patient.Must("adopt")
	patient.wantStatus(saleFrench, desk.Live)
	patient.Must("export", r.top.Path("out"))
	r.top.wantText("out"+saleFrench, "45%")
}

func TestLineEndsMakeNoDifferenceToTheBranch(t *testing.T) {
	r := newRepository(t, "", "-c core.autocrlf=true")
	r.changeSale("30%", "45%")
	r.clone.Must("approve", saleFrench)
	if strings.Contains(r.origin("show translations:content/fr/sale.md"), "\r") {
		t.Error("the branch has the checkout's line ends")
	}
	r.wantReady()
	r.checkOut("translations", "-c core.autocrlf=true").Must("verify", "--tree")
}

func TestTheBranchTakesManyPagesAtOnce(t *testing.T) {
	r := newRepository(t, "")
	approve := []string{"approve", "--as", "fr1"}
	for i := range 300 {
		approve = append(approve, fmt.Sprintf("content/fr/page%d.md", i))
		r.author.Write(fmt.Sprintf("content/en/page%d.md", i), "Boots.\n")
	}
	r.push()
	r.clone.Must("sync", "--pull")
	r.clone.Must(approve...)
	r.wantOnBranch("/content/fr/page299.md", "pseudo")
	if commits := strings.Fields(r.origin("rev-list main..translations")); len(commits) > 10 {
		t.Errorf("300 pages took %d commits", len(commits))
	}
	r.wantReady()
}
