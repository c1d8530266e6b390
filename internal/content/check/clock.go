package check

import (
	"math"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/check/words"
)

// readHour reads hours, so that 9 pm, 21:00, 21 h and 午後9時 are the same.
func (s *reading) readHour(f *figure) {
	if f.digits == "00" {
		f.optional = true
		return
	}
	hour := f.value
	if f.unit != bare || f.currency.isNamed() || hour > 23 || hour != math.Trunc(hour) || s.at(f.start-1) == ':' && isDigit(s.at(f.start-2)) {
		return
	}
	end, isHour, hasMinutes := s.hourEnd(*f)
	half := s.timeOfDay(f.start, end, isHour)
	switch {
	case half.Key == "pm" && hour < 12, half.Key == "night" && hour >= 6 && hour < 12:
		hour += 12
	case hour == 12 && (half.Key == "am" || half.Key == "night"):
		hour, f.also = 0, []amount{"24"}
	case half.Key != "", isHour && hour > 12:
	case isHour && f.digits != "" && s.words.Has(words.Clock24) && !slices.ContainsFunc(s.cues, isLateInTheDay):
	default:
		return
	}
	if !hasMinutes && half.Start >= f.end && half.End-half.Start == len("pm") {
		f.end = half.End
	}
	f.tail = max(f.tail, end, half.End)
	if half.Key != "" && half.Start < f.start {
		f.start = half.Start
	}
	f.amount, f.also, f.exact = amountOf(hour), append(f.also, amountOf(f.value), amountOf(math.Mod(hour, 12))), true

	// The first hour of "6–9 pm" may be in the afternoon too.
	const longestLink = len(" until ")
	if last := len(s.figures) - 1; last >= 0 && f.start-s.done <= longestLink && !s.figures[last].exact && s.figures[last].value < 24 {
		s.figures[last].also = append(s.figures[last].also, amountOf(math.Mod(s.figures[last].value+12, 24)))
	}
}

func isLateInTheDay(m words.Match) bool {
	return m.Kind == words.Time && (m.Key == "pm" || m.Key == "night")
}

// hourEnd returns the end of the minutes and of the word such as "Uhr" that show a figure to be an hour.
func (s *reading) hourEnd(f figure) (end int, isHour, hasMinutes bool) {
	twoDigits := func(i int) bool { return isDigit(s.at(i)) && isDigit(s.at(i+1)) && !isDigit(s.at(i+2)) }
	end, isHour = f.end, strings.HasSuffix(f.digits, ".00")
	if s.at(end) == ':' && twoDigits(end+1) {
		end, isHour, hasMinutes = end+len(":00"), true, true
	}
	if word, ok := s.cueAt(s.skip(end, " "), words.Hour); ok && f.tail <= word.End { // 時間 is no 時
		end, isHour = word.End, true
		if i := s.skip(end, " "); !hasMinutes && twoDigits(i) {
			end, hasMinutes = i+2, true
		}
	}
	return end, isHour, hasMinutes
}

// timeOfDay returns the phrase such as "pm" that goes with the hour in a stretch, if any.
func (s *reading) timeOfDay(start, end int, isHour bool) (half words.Match) {
	for _, m := range s.cuesIn(start-longestCue, s.skip(end, " ")+1) {
		switch follows := m.Start >= end; {
		case m.Kind != words.Time:
		case follows && m.Key == "none": // "9 am Sonntag"
			return words.Match{}
		case follows && !m.Before, isHour && m.Before && m.End == s.skipBack(start, " ") && m.Start >= s.done:
			half = m
		}
	}
	return half
}
