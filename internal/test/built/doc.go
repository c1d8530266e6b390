// Package built takes a small site for each generator through signoff, and
// judges what the real generator builds from what is live.
//
// Each site is an archive in testdata, in English with a French translation,
// which is model-written. Files under "german/" replace the site's own when
// German is added. A file that ends in .png is made into a picture.
package built
