package ocr

import "image"

// tolerance is how far the greys of one plain area may differ, as they do in a JPEG.
const tolerance = 20

// Flatten returns the picture with every background white and all that is drawn
// on one dark. Tesseract divides a whole page at one grey, and so takes a button
// or a banner with light words on it for a blot. The picture must pass CheckSize.
func Flatten(picture *image.Gray) *image.Gray {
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
