package publish

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/site"
)

// othersFiles has some of the files that were in a folder which was plainly
// somebody else's, by the agent's path. While one is there, a repair removes nothing.
const othersFiles store.Table[[]string] = "publish.othersFiles"

// projectFiles, at the top of a folder, show that it holds the sources of something.
var projectFiles = []string{
	"/hugo.toml", "/hugo.yaml", "/config.toml", "/_config.yml", "/mkdocs.yml", "/package.json", "/go.mod",
}

// A survey is what a folder holds before signoff first writes there.
type survey struct {
	hasPages  bool     // or other files that this site has live
	isProject bool     // it has one of projectFiles
	isSite    bool     // it has settings of its own
	others    []string // the first of the other files
}

// checkFirstUse refuses another site, and a folder of this site that has other
// files and no page. Any other folder that is somebody else's is noted.
func (pub *Publisher) checkFirstUse(settings *site.Settings, agent site.Agent, o owner) error {
	if agent.Path == site.DefaultAgentPath {
		return nil
	}
	live, err := pub.holdings(agent.Name)
	if err != nil {
		return err
	}
	found, err := surveyFolder(o.Folder, func(path string) bool {
		place, _ := settings.Locate(path)
		return place.Region != "" || live[path].hash != ""
	})
	if err != nil {
		return err
	}
	visible := slices.IndexFunc(found.others, func(path string) bool { return !strings.HasPrefix(path, "/.") })
	switch {
	case found.isSite:
		return fmt.Errorf("%s holds the sources of another site; name a folder of the agent's own in %s", agent.Path, site.File)
	case !found.hasPages && visible >= 0 && o.isInSite():
		return fmt.Errorf("%s has files of its own, such as %s, and no page; empty it, or name another folder in %s", agent.Path, found.others[visible][1:], site.File)
	case len(found.others) == 0, found.hasPages && !found.isProject:
		return nil
	}
	return pub.db.Update(func(tx *store.Tx) error {
		othersFiles.Put(tx, store.Name(agent.Path), found.others)
		return nil
	})
}

func surveyFolder(dir string, isOurs func(path string) bool) (found survey, err error) {
	const maxOthers = 1000
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		path := "/" + name
		switch {
		case errors.Is(err, fs.ErrNotExist), name != "." && errors.Is(err, fs.ErrPermission): // such as lost+found
		case err != nil:
			return fmt.Errorf("read %s: %w", dir, err)
		case name == ".git" && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir() || name == ".git":
		case isOurs(path):
			found.hasPages = true
		default:
			found.isSite = found.isSite || name == site.File
			found.isProject = found.isProject || slices.Contains(projectFiles, path)
			if len(found.others) < maxOthers {
				found.others = append(found.others, path)
			}
		}
		return nil
	})
	return found, err
}
