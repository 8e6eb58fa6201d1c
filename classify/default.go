package classify

import _ "embed" // for the default model

//go:embed default.model
var defaultModel []byte

// Default returns the embedded model. Each call decodes it anew.
func Default() (*Model, error) { return Decode(defaultModel) }
