package script

// A stock hands out small slices of one allocation. A graph has thousands of
// values with an edge or two each, and they all die together.
type stock[T any] struct{ spare []T }

func (s *stock[T]) take(n int) []T {
	const batch = 32
	if len(s.spare) < n {
		s.spare = make([]T, batch)
	}
	taken := s.spare[:n:n]
	s.spare = s.spare[n:]
	return taken
}

// append is the built-in append, but starts a list from the stock.
func (s *stock[T]) append(list []T, item T) []T {
	const usualLength = 2
	if list == nil {
		list = s.take(usualLength)[:0]
	}
	return append(list, item)
}
