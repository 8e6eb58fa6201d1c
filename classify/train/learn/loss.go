package learn

import "math"

// Target is the score that a row with this label should get.
func Target(malicious bool) float64 {
	if malicious {
		return 1
	}
	return 0
}

// CrossEntropy is the loss of the score p.
func CrossEntropy(p, target float64) float64 {
	const tiny = 1e-12
	return -target*math.Log(p+tiny) - (1-target)*math.Log(1-p+tiny)
}
