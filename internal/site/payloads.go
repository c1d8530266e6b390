package site

import (
	"strings"
)

// Original is where FileVault keeps an AEM asset's bytes, below a folder with the asset's name.
const Original = "/_jcr_content/renditions/original"

// AssetName returns the path by which people know an asset: its file's, or for an [Original] its folder's.
func AssetName(name string) string { return strings.TrimSuffix(name, Original) }

// IsAssetPart reports whether a file belongs to an AEM asset or folder, and is no asset itself.
func IsAssetPart(name string) bool {
	return strings.Contains(AssetName(name), "/_jcr_content/")
}

// PayloadRefusal says why no workflow may run on a file that is no page, or is "". A workflow shows the file to its
// reviewers and may publish it. So unless a launcher names it, it must be of a kind, or in a folder, that is for readers.
func (s *Settings) PayloadRefusal(name string, launched bool) string {
	class, asset := s.Classify(name), AssetName(name)
	switch {
	case s.Reserved(name):
		return "it is one of signoff's own files"
	case IsAssetPart(name):
		return "it is only a part of an asset; name the asset's own folder"
	case class.Refusal == "":
		return ""
	case class.Content:
		return class.Refusal
	case mayBeSecret(asset):
		return "it may be a key, a database or a backup"
	case isLeftover(name):
		return "an editor or the system left it behind"
	case s.Skip(name, false):
		return "it is hidden or ignored; rename it, or change ignore in " + File
	case launched, IsDisplayed(asset), hasExtension(asset, downloads), strings.Contains(name, "/content/dam/"):
		return ""
	}
	return s.AssetRefusal(name)
}
