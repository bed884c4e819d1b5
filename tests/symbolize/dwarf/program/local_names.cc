/* Functions to which gcc gives no linkage name in DWARF. */
namespace outer
{
namespace
{
enum Mode { FAST };
typedef unsigned long Size;

struct Widget {
	struct Part {
		int weigh()
		{
			return 1;
		}
	};

	Size measure(const Size size, const char *const *, Mode, int (*)(short, ...)) const
	{
		auto first = [](Widget &&, const volatile Part *) { return 2; };
		auto generic = [](const auto &a, long long, auto &&b) { return a + b; };
		if (size) {
			auto in_block = [] { return [](bool) { return 3; }(true); };
			return in_block();
		}
		return first(Widget(), nullptr) + generic('a', 0, size) + Part().weigh();
	}
};
} // namespace

static int helper(int)
{
	struct {
		int operator()()
		{
			return 4;
		}
	} nameless;
	return nameless();
}

bool mangled(long long count)
{
	return [=] { return Widget().measure(count, nullptr, FAST, nullptr) && helper(0); }();
}
} // namespace outer

int main()
{
	return [](int) { return outer::mangled(5); }(6);
}
