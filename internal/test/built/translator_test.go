package built

import (
	"bufio"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
)

const asTranslator = "as-translator"

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == asTranslator {
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			fmt.Println(changeEveryWord(lines.Text()))
		}
		return
	}
	os.Exit(m.Run())
}

var codeOrWord = regexp.MustCompile(`<[^>]*>|&#?\w+;|\pL+`)

// changeEveryWord spells each word backwards. It also adds an apostrophe and
// quotes, as real translations do, which end a value that is not escaped.
func changeEveryWord(line string) string {
	words := 0
	return codeOrWord.ReplaceAllStringFunc(line, func(word string) string {
		if strings.ContainsAny(word, "<&") {
			return word
		}
		letters := []rune(strings.ToLower(word) + "ü")
		slices.Reverse(letters)
		if unicode.IsUpper([]rune(word)[0]) {
			letters[0] = unicode.ToUpper(letters[0])
		}
		switch words++; words {
		case 2:
			return "l'" + string(letters)
		case 3:
			return `"` + string(letters) + `"`
		}
		return string(letters)
	})
}
