package ocr

import "image"

const (
	// tolerance is how far the greys of one plain area may differ, as they do in a JPEG.
	tolerance = 20
	// Up to coarsePixels, a page has about 110 dpi or less. Tesseract misreads
	// the dots and slashes of an address at that size, and seldom at twice that.
	coarsePixels = 1_250_000
)

// Prepare returns a copy of the picture that tesseract reads better. The
// picture must pass CheckSize, and then the copy does too.
func Prepare(picture *image.Gray) *image.Gray {
	flat := flatten(picture)
	if len(flat.Pix) > coarsePixels || 2*max(flat.Rect.Dx(), flat.Rect.Dy()) > maxSide {
		return flat
	}
	return enlarge(flat)
}

// enlarge doubles both sides. Package x/image/draw would need 32 bytes for each pixel on the way.
func enlarge(picture *image.Gray) *image.Gray {
	width, height := picture.Rect.Dx(), picture.Rect.Dy()
	wide, large := image.NewGray(image.Rect(0, 0, 2*width, height)), image.NewGray(image.Rect(0, 0, 2*width, 2*height))
	var padded []uint8
	for y := range height {
		row := rowOf(picture, y)
		padded = append(append(append(padded[:0], row[0], row[0]), row...), row[width-1], row[width-1])
		interpolate(rowOf(wide, y), 2, padded[3:], row, padded[1:], padded)
		interpolate(rowOf(wide, y)[1:], 2, padded[1:], row, padded[3:], padded[4:])
	}
	for y := range height {
		for half, side := range [...]int{-1, 1} {
			interpolate(rowOf(large, 2*y+half), 1, rowOf(wide, y-side), rowOf(wide, y), rowOf(wide, y+side), rowOf(wide, y+2*side))
		}
	}
	return large
}

// rowOf repeats the first and the last row for those beyond them.
func rowOf(picture *image.Gray, y int) []uint8 {
	return picture.Pix[min(max(y, 0), picture.Rect.Dy()-1)*picture.Stride:][:picture.Rect.Dx()]
}

// interpolate writes, at every step of out, the grey a quarter of the way from here to next, by Catmull-Rom.
func interpolate(out []uint8, step int, behind, here, next, beyond []uint8) {
	for i, grey := range here {
		mixed := (111*int(grey) + 29*int(next[i]) - 9*int(behind[i]) - 3*int(beyond[i])) >> 7
		out[i*step] = uint8(min(max(mixed, 0), 255))
	}
}

// flatten makes every background white and all that is drawn on one dark.
// Tesseract divides a whole page at one grey, and so takes a button or a banner
// with light words on it for a blot.
func flatten(picture *image.Gray) *image.Gray {
	width, height := picture.Rect.Dx(), picture.Rect.Dy()
	flat := image.NewGray(image.Rect(0, 0, width, height))
	for y := range height {
		copy(rowOf(flat, y), rowOf(picture, y))
	}
	background := findBackgrounds(flat)
	for y := range height {
		flattenRow(rowOf(flat, y), background[y*width:][:width])
	}
	return flat
}

// findBackgrounds marks the pixels of each plain area that is a background.
func findBackgrounds(picture *image.Gray) []bool {
	pixels, width := picture.Pix, picture.Stride
	visited, background := make([]bool, len(pixels)), make([]bool, len(pixels))
	area := make([]int32, 0, len(pixels))
	for seed, grey := range pixels {
		if visited[seed] {
			continue
		}
		area, visited[seed] = append(area[:0], int32(seed)), true
		for next := 0; next < len(area); next++ {
			at := int(area[next])
			for _, neighbour := range [...]int{at - 1, at + 1, at - width, at + width} {
				if neighbour >= 0 && neighbour < len(pixels) && !visited[neighbour] && distance(pixels[neighbour], grey) <= tolerance {
					area, visited[neighbour] = append(area, int32(neighbour)), true
				}
			}
		}
		if isBackground(area, picture.Rect.Size()) {
			for _, at := range area {
				background[at] = true
			}
		}
	}
	return background
}

// isBackground tells a plain area that words may stand on from a letter. A small
// button has no more pixels than a letter of a headline, but it is oblong.
func isBackground(area []int32, picture image.Point) bool {
	side := min(picture.X, 2*picture.Y)
	smallButton := max(side*side/600, 1000)
	if len(area) < smallButton {
		return false
	}
	if len(area) >= 8*smallButton {
		return true
	}
	var box image.Rectangle
	for _, at := range area {
		x, y := int(at)%picture.X, int(at)/picture.X
		box = box.Union(image.Rect(x, y, x+1, y+1))
	}
	return 2*box.Dx() >= 3*box.Dy()
}

// flattenRow makes each pixel as dark as it differs from the background to its left.
func flattenRow(row []uint8, background []bool) {
	behind := uint8(255)
	for x, grey := range row {
		if background[x] {
			behind = grey
		}
		row[x] = uint8(255 - min(255, distance(grey, behind)*3/2))
	}
}

func distance(a, b uint8) int { return int(max(a, b) - min(a, b)) }
