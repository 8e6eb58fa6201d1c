package page

const mostDecimals = 12

var powersOfTen = [mostDecimals + 1]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12}

// readNumber returns the number that starts at the offset, and its end.
func readNumber(text []byte, start int) (value float64, end int) {
	sign := 1.0
	if end = start; text[start] == '-' {
		sign, end = -1, start+1
	}
	whole, end := readDigits(text, end)
	if value = float64(whole); end < len(text) && text[end] == '.' {
		fraction, after := readDigits(text, end+1)
		value, end = value+float64(fraction)/powersOfTen[min(after-end-1, mostDecimals)], after
	}
	if end-start > mostDecimals || end < len(text) && classes[text[end]] == numeric {
		return readOddNumber(text, start)
	}
	return sign * value, end
}

func readDigits(text []byte, at int) (n, end int) {
	for ; at < len(text) && text[at]-'0' <= 9; at++ {
		n = n*10 + int(text[at]-'0')
	}
	return n, at
}

// readOddNumber reads a number as viewers do, however long it is and whatever is wrong with it.
func readOddNumber(text []byte, start int) (value float64, end int) {
	for end = start; end < len(text) && classes[text[end]] == numeric; {
		end++
	}
	sign := 1.0
	for at := start; at < end; at++ {
		switch c := text[at]; {
		case c-'0' <= 9:
			value = value*10 + float64(c-'0')
		case c == '-' && value == 0:
			sign = -1
		case c == '.':
			fraction, after := readDigits(text[:min(end, at+1+mostDecimals)], at+1)
			return sign * (value + float64(fraction)/powersOfTen[after-at-1]), end
		}
	}
	return sign * value, end
}
