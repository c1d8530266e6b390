package check

import (
	"slices"
	"strconv"
	"strings"
)

// The marks that folding leaves for separators whose meaning no locale changes.
const (
	decimalMark = '٫'
	groupMark   = '٬'
)

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

// A numeral is runs of digits with one separator between each: 1,299.50.
type numeral struct {
	runs       []string
	separators []rune
}

// readNumeral reads the numeral that starts text, and returns its length. A
// space or an apostrophe continues it only where it can be grouping thousands.
func readNumeral(text []rune) (n numeral, length int) {
	digits := func(from int) (end int) {
		end = from
		for end < len(text) && isDigit(text[end]) {
			end++
		}
		return end
	}
	length = digits(0)
	n.runs = []string{string(text[:length])}
	for length+1 < len(text) && isDigit(text[length+1]) {
		separator, end := text[length], digits(length+1)
		switch separator {
		case '.', ',', decimalMark, groupMark:
		case ' ', '\'':
			mixed := len(n.separators) > 0 && n.separators[len(n.separators)-1] != separator
			if end-length-1 != 3 || len(n.runs[0]) > 3 || n.runs[0][0] == '0' || mixed {
				return n, length
			}
		default:
			return n, length
		}
		n.runs = append(n.runs, string(text[length+1:end]))
		n.separators = append(n.separators, separator)
		length = end
	}
	return n, length
}

// value reads the numeral as one number, which 1.2.3 or 28.08.2026 is not. The
// locale's decimal mark only settles what is ambiguous, such as 1,299.
func (n numeral) value(decimal rune) (v float64, ok bool) {
	last := len(n.separators) - 1
	whole := strings.Join(n.runs, "")
	switch {
	case last < 0:
	case n.grouped() && (last > 0 || n.separators[0] != decimal):
	case strings.ContainsRune(".,"+string(decimalMark), n.separators[last]) &&
		!slices.Contains(n.separators[:last], n.separators[last]) &&
		numeral{n.runs[:last+1], n.separators[:last]}.grouped():
		whole = strings.Join(n.runs[:last+1], "") + "." + n.runs[last+1]
	default:
		return 0, false
	}
	v, err := strconv.ParseFloat(whole, 64)
	return v, err == nil
}

// grouped reports whether the runs are thousands, or India's lakhs and crores.
func (n numeral) grouped() bool {
	last := len(n.runs) - 1
	if last == 0 {
		return true
	}
	if len(n.runs[0]) > 3 || n.runs[0][0] == '0' || len(n.runs[last]) != 3 {
		return false
	}
	for i, separator := range n.separators {
		indian := separator == ',' && len(n.runs[i+1]) == 2
		if separator != n.separators[0] || separator == decimalMark || len(n.runs[i+1]) != 3 && !indian {
			return false
		}
	}
	return true
}

// An amount is a number in a form that == compares.
type amount string

func amountOf(v float64) amount { return amount(strconv.FormatFloat(v, 'g', 14, 64)) }

// amountOfDigits is exact however long the run is, as for an account number.
func amountOfDigits(run string) amount {
	return amount(strings.TrimLeft(run[:len(run)-1], "0") + run[len(run)-1:])
}
