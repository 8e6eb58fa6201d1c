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
func enlarge(picture *image.Gray) *image.Gray { return stretchAndFlip(stretchAndFlip(picture)) }

// stretchAndFlip makes each row a column of twice the length, by Catmull-Rom interpolation.
func stretchAndFlip(picture *image.Gray) *image.Gray {
	width, height := picture.Rect.Dx(), picture.Rect.Dy()
	out := image.NewGray(image.Rect(0, 0, height, 2*width))
	for y := range height {
		row := picture.Pix[y*picture.Stride:][:width]
		at := func(x int) int { return int(row[min(max(x, 0), width-1)]) }
		for x := range width {
			for half, side := range [...]int{-1, 1} {
				grey := (111*at(x) + 29*at(x+side) - 9*at(x-side) - 3*at(x+2*side)) / 128
				out.Pix[(2*x+half)*height+y] = uint8(min(max(grey, 0), 255))
			}
		}
	}
	return out
}

// flatten makes every background white and all that is drawn on one dark.
// Tesseract divides a whole page at one grey, and so takes a button or a banner
// with light words on it for a blot.
func flatten(picture *image.Gray) *image.Gray {
	width, height := picture.Rect.Dx(), picture.Rect.Dy()
	flat := image.NewGray(image.Rect(0, 0, width, height))
	for y := range height {
		copy(flat.Pix[y*width:][:width], picture.Pix[y*picture.Stride:])
	}
	background := findBackgrounds(flat)
	for y := range height {
		flattenRow(flat.Pix[y*width:][:width], background[y*width:][:width])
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
