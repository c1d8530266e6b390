package e2e

import (
	"strings"
	"testing"
)

func TestAMasterEditedInSignoffReachesTheAuthors(t *testing.T) {
	r := newRepository(t, "www")
	r.clone.Must("edit", saleMaster, "30%", "45%")
	r.clone.Must("approve", saleFrench, "--as", "fr1", "--force")
	r.wantOnBranch(saleMaster, "Save 45% now.")
	r.wantReady()

	r.changeSale("is free", "is quick")
	r.clone.wantText(saleMaster, "45%", "is quick")
	r.wantOnBranch(saleMaster, "Save 45% now.\n\nDelivery is quick.")
	r.wantReady()

	r.merge(plainMerge)
	r.author.wantText(saleMaster, "45%", "is quick")
	r.changeSale("45%", "50%")
	r.wantOnBranch(saleMaster, "50%")
	if changed := r.clone.shell("git status --porcelain -- content/en"); changed != "" {
		t.Errorf("after the merge, the clone still has %s", changed)
	}
}

func TestAMasterEditedInSignoffStopsNoPull(t *testing.T) {
	const moved = "content/en/offer.md"
	r := newRepository(t, "", "-c core.autocrlf=true")
	r.clone.Must("edit", saleMaster, "30%", "45%")
	r.clone.Must("edit", saleMaster, "is free", "is quick")
	r.author.Replace(saleMaster, "30%", "35%")
	r.push()
	if out := r.clone.Run("sync", "--pull"); out.Code != 0 || !strings.Contains(out.Out, "its version stands") {
		t.Errorf("the pull does not tell of the conflict: %+v", out)
	}
	r.clone.wantText(saleMaster, "Save 35% now.\r\n", "is quick")

	r.author.shell("git mv " + saleMaster[1:] + " " + moved)
	r.push()
	r.clone.Must("sync", "--pull")
	r.clone.wantText(moved, "35%", "is quick")
	r.clone.shell("test ! -e " + saleMaster[1:])

	r.author.shell("git rm -q " + moved)
	r.author.Write(bootsMaster, "Boots.\n")
	r.push()
	r.clone.Must("sync", "--pull")
	r.clone.shell("test ! -e " + moved)
}
