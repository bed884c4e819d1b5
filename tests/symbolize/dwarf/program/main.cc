#include "include/shapes.h"

volatile int sink;

OUT_OF_LINE void complain(int size)
{
	sink = geo::volume(geo::Square{ size }, sink); // complain calls volume
}

int main(int argc, char **)
{
	MARK(main);
	return render(argc) + render(sink);
}
