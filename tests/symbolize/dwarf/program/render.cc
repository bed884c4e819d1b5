#include "include/../include/shapes.h"

namespace
{
struct Brush {
	static INLINE int paint(int size)
	{
		return geo::volume(geo::Square{ size }, sink); // paint calls volume
	}
};
} // namespace

static INLINE void give_up(int size)
{
	complain(size);
	MARK(cold);
	complain(sink);
}

OUT_OF_LINE int render(int size)
{
	int total = 0;
	for (int i = 0; i < size; i++) {
		total += Brush::paint(i); // calls paint
		if (total == sink)
			give_up(total); // calls give_up
	}
	return total;
}

#ifdef WITH_UNUSED
static INLINE void unused_step()
{
	__asm__ volatile(".skip 32" ::: "memory");
	sink = 1;
}

/* So long that from address 0, where linkers leave what they discard, it reaches over real code. */
#define FOUR_TIMES(statement) statement statement statement statement
void unused()
{
	FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(unused_step();))))
}
#endif
