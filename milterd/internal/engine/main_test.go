package engine_test

import (
	"testing"

	"pdfverdict/milterd/internal/engine/enginetest"
)

func TestMain(m *testing.M) { enginetest.Main(m) }
