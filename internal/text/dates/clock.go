package dates

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/text/lazy"
)

var (
	separator = lazy.Regexp(`(\d)[Tt_](\d)`)
	namedHour = lazy.Regexp(`(?i)(?:\b12 )?\b(noon|midday|midnight)\b`)
	// The groups are hour, minute, second, fraction, half of the day, and what follows.
	clocks = []lazy.Pattern{
		lazy.Regexp(`(?i)(?:^|[ ,@])(\d\d?)(?:[:.](\d\d)(?::(\d\d)(\.\d{1,9})?)?)? ?([ap])\.?m\.?($|[ ,+-])`),
		lazy.Regexp(`(?i)(?:^|[ ,@])(\d\d?):(\d\d)(?::(\d\d)([.,]\d{1,9})?)?()($|[ ,z[+-])`),
		lazy.Regexp(`(?i)(?:^|[ ,@])(\d\d?)h(\d\d)?()()()($|[ ,])`),
		lazy.Regexp(` (\d\d?)\.(\d\d)()()()($| )`),
	}
)

// cutClock takes the time of day out of text.
func cutClock(text string) (rest string, clock time.Duration, found bool, err error) {
	text = separator().ReplaceAllString(text, "$1 $2")
	if m := namedHour().FindStringSubmatch(text); m != nil {
		if strings.EqualFold(m[1], "midnight") {
			return "", 0, false, fmt.Errorf("%q may start the day or end it; write 00:00 or 24:00", m[1])
		}
		return strings.Replace(text, m[0], " ", 1), 12 * time.Hour, true, nil
	}
	for _, pattern := range clocks {
		if m := pattern().FindStringSubmatch(text); m != nil {
			clock, err = timeOfDay(number(m[1]), number(m[2]), number(m[3]), m[4], strings.ToLower(m[5]))
			return strings.Replace(text, m[0], " "+m[6], 1), clock, true, err
		}
	}
	return text, 0, false, nil
}

func timeOfDay(hour, minute, second int, fraction, half string) (time.Duration, error) {
	if half != "" {
		if hour < 1 || hour > 12 {
			return 0, fmt.Errorf("there is no %d%sm; write it as in 9pm or 21:00", hour, half)
		}
		hour %= 12
		if half == "p" {
			hour += 12
		}
	}
	clock := time.Duration(hour*3600+minute*60+second) * time.Second
	if fraction != "" {
		clock += time.Duration(number((fraction[1:] + "00000000")[:9]))
	}
	if minute > 59 || second > 59 || clock > oneDay {
		return 0, errors.New("there is no such time of day; write one from 00:00 to 24:00")
	}
	return clock, nil
}

// number reads digits that a pattern matched; none are 0.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
