package sampledata

import (
	_ "embed"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/signoff/signoff/internal/sys/disk"
)

// A script is author.yaml.
type script struct {
	Mistakes []mistake
	Regions  []region
}

type mistake struct{ Region, Page, Check, Wrong, Right, What string }

type region struct {
	Name     string
	Language string // in English
	Closings [2]string
}

//go:embed author.yaml
var authorFile []byte

func author() (s script) {
	if err := yaml.Unmarshal(authorFile, &s); err != nil {
		panic(err) // the file is part of the program
	}
	return s
}

// Fix plays the author, who fixes a rejected regional page by saving it. The
// page is a path from the site's root, with or without the leading slash.
//
// Fix corrects the page's planted mistake if it still has one, and otherwise
// adds or rewords a closing line. It returns what was done, as words that can
// follow the author's name: "corrected the discount to 30%".
func Fix(dir, page string) (what string, err error) {
	if what, err = fix(dir, path.Clean("/" + filepath.ToSlash(page))[1:]); err != nil {
		return "", fmt.Errorf("fix %s: %w", page, err)
	}
	return what, nil
}

func fix(dir, page string) (string, error) {
	regions := author().Regions
	i := slices.IndexFunc(regions, func(r region) bool { return strings.HasPrefix(page, contentDir+r.Name+"/") })
	if i < 0 || path.Ext(page) != ".md" {
		return "", fmt.Errorf("it is no Markdown page of the sample's regions; edit it in %s", dir)
	}
	name := filepath.Join(dir, page)
	data, err := os.ReadFile(name)
	if err != nil {
		return "", err
	}
	text, what := revise(string(data), regions[i], path.Base(page))
	return what, disk.Write(name, 0o666, disk.Bytes([]byte(text)))
}

func revise(text string, r region, page string) (revised, what string) {
	for _, m := range author().Mistakes {
		if m.Region == r.Name && m.Page == page && strings.Contains(text, m.Wrong) && !strings.Contains(text, m.Right) {
			return strings.Replace(text, m.Wrong, m.Right, 1), m.What
		}
	}
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	for i, closing := range r.Closings {
		if strings.Contains(text, closing) {
			return nextVersion(strings.Replace(text, closing, r.Closings[1-i], 1), newline), "reworded the closing line"
		}
	}
	return strings.TrimRight(text, "\r\n") + newline + newline + r.Closings[0] + newline, "added a closing line"
}

// nextVersion counts up a front matter property, so that two closing lines
// taking turns never bring back the bytes of a revision that was rejected.
func nextVersion(text, newline string) string {
	if m := regexp.MustCompile(`(?m)^version: (\d+)`).FindStringSubmatchIndex(text); m != nil {
		n, _ := strconv.Atoi(text[m[2]:m[3]])
		return text[:m[2]] + strconv.Itoa(n+1) + text[m[3]:]
	}
	fence := newline + "---" + newline
	return strings.Replace(text, fence, newline+"version: 2"+fence, 1)
}
