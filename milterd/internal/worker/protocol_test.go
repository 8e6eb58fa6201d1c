package worker

import (
	"bytes"
	"errors"
	"image"
	"reflect"
	"testing"
)

func TestAPictureArrivesWholeAndTheConversationGoesOn(t *testing.T) {
	var pipe bytes.Buffer
	c, sent := newCodec(&pipe, &pipe), image.NewGray(image.Rect(0, 0, 300, 200))
	for i := range sent.Pix {
		sent.Pix[i] = byte(i)
	}
	var question, last reply
	err := errors.Join(c.sendPicture(sent), c.send(reply{Pixels: 7}), c.receive(&question), c.receivePixels(&question), c.receive(&last))
	if err != nil || !reflect.DeepEqual(question.Picture, sent) || last.Pixels != 7 {
		t.Errorf("the picture or the reply after it changed: %+v, %v", last, err)
	}
}

func TestAFalseNumberOfPixelsIsRefused(t *testing.T) {
	for _, pixels := range []int{-1, maxFrame + 1} {
		var pipe bytes.Buffer
		c := newCodec(&pipe, &pipe)
		var question reply
		err := errors.Join(c.send(reply{Picture: &image.Gray{Stride: 1}, Pixels: pixels}), c.receive(&question), c.receivePixels(&question))
		if !errors.Is(err, errFrameTooLong) {
			t.Errorf("%d pixels gave %v", pixels, err)
		}
	}
}
