/* A program for the tests to compile in many ways. It is never run. */
#pragma once

/* An instruction whose address the symbol table gives away. */
#define MARK(name) __asm__ volatile("mark_" #name "_%=: nop" ::: "memory")
#define INLINE inline __attribute__((always_inline))
#define OUT_OF_LINE __attribute__((noinline))

namespace geo
{
class Square
{
	int side;

      public:
	INLINE explicit Square(int length) : side(length)
	{
	}
	int area() const;
};

INLINE int Square::area() const
{
	MARK(area);
	return side * side;
}

template <typename Shape> INLINE int volume(const Shape &base, int height)
{
	return base.area() * height; // calls area
}
} // namespace geo

extern volatile int sink;
int render(int size);
__attribute__((cold)) void complain(int size);
