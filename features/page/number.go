package page

const mostDecimals = 12

var powersOfTen = [mostDecimals + 1]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12}

// readNumber returns the number that starts at the offset, and its end. It reads
// as viewers do, whatever is wrong with the number.
func readNumber(text []byte, start int) (value float64, end int) {
	const longestExact = 15
	sign := 1.0
	if end = start; text[start] == '-' {
		sign, end = -1, start+1
	}
	whole, end := readDigits(text, end)
	if value = float64(whole); end-start > longestExact || end < len(text) && isSign(text[end]) {
		value, sign, end = readOddWhole(text, start)
	}
	if end < len(text) && text[end] == '.' {
		fraction, after := readDigits(text[:min(len(text), end+1+mostDecimals)], end+1)
		value, end = value+float64(fraction)/powersOfTen[after-end-1], after
		for end < len(text) && classes[text[end]] == numeric {
			end++
		}
	}
	return sign * value, end
}

func isSign(c byte) bool { return c == '-' || c == '+' }

func readDigits(text []byte, at int) (n, end int) {
	for ; at < len(text) && text[at]-'0' <= 9; at++ {
		n = n*10 + int(text[at]-'0')
	}
	return n, at
}

// readOddWhole reads what comes before the point, if that is very long or has stray signs.
func readOddWhole(text []byte, at int) (value, sign float64, end int) {
	for sign = 1; at < len(text) && classes[text[at]] == numeric && text[at] != '.'; at++ {
		if c := text[at]; !isSign(c) {
			value = value*10 + float64(c-'0')
		} else if c == '-' && value == 0 {
			sign = -1
		}
	}
	return value, sign, at
}
