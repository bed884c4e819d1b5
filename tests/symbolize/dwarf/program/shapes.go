// Compiled by the tests, and never run.
package main

var sink int

type square struct{ side int }

func (s *square) area() int {
	return s.side * s.side // multiplies
}

//go:noinline
func render(s *square) {
	sink = s.area() // calls area
}

func main() {
	render(&square{sink})
}
