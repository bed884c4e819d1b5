// Functions whose names have parentheses and brackets of their own.
#include <functional>

#include "spin.h"

namespace
{
KEPT void hidden(int times)
{
	spin(times);
}
} // namespace

struct Task {
	static constexpr long cost = 20;

	KEPT void operator()(int &done) const
	{
		spin(cost + done++);
	}

	KEPT bool operator<(const Task & /*other*/) const
	{
		spin(cost);
		return false;
	}
};

KEPT void overloaded(int cost)
{
	spin(cost);
}

KEPT void overloaded(const Task & /*task*/)
{
	spin(Task::cost);
}

KEPT void apply(const std::function<void(int &)> &callback)
{
	int done = 0;
	callback(done);
}

int main()
{
	const Task task{};

	hidden(20);
	overloaded(20);
	overloaded(task);
	apply(task);
	apply([](int &done) { spin(20 + done); });
	return task < Task{};
}
