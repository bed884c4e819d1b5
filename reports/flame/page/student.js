// Student's t distribution, as query/statistics/student.c has it.

/** Beyond this many degrees of freedom, t is the normal distribution to six digits. */
const NORMAL_FREEDOM = 1e7;
const FRACTION_TERMS_MAX = 10000;
const NEWTON_STEPS_MAX = 200;

/** By Stirling's series, from an argument that is large enough for it. @param {number} x */
function logGamma(x) {
	let product = 1;
	for (; x < 20; x++) product *= x;
	const series = 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5);
	return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + series - Math.log(product);
}

/** The incomplete beta function's continued fraction (DLMF 8.17.22), by Lentz's method. @param {number} x @param {number} a @param {number} b */
function betaFraction(x, a, b) {
	let value = 1;

	for (let term = 1, numerators = 1, denominators = 0; term <= FRACTION_TERMS_MAX; term++) {
		const m = Math.floor(term / 2);
		const d = ((term % 2 ? -(a + m) * (a + b + m) : m * (b - m)) * x) / ((a + term - 1) * (a + term));

		denominators = 1 / (1 + d * denominators || 1e-300);
		numerators = 1 + d / numerators || 1e-300;
		value *= numerators * denominators;
		if (Math.abs(numerators * denominators - 1) < 1e-12) break;
	}
	return 1 / value;
}

/** The chance of a value above t. @param {number} t @param {number} freedom */
export function studentTail(t, freedom) {
	if (!Number.isFinite(t)) return t > 0 ? 0 : 1;
	const a = Math.min(freedom, NORMAL_FREEDOM) / 2;
	const x = (2 * a) / (2 * a + t * t);
	const rest = (t * t) / (2 * a + t * t);
	const front = Math.exp(logGamma(a + 0.5) - logGamma(a) - logGamma(0.5) + a * Math.log(x) + Math.log(rest) / 2);
	// The fraction converges quickly only on one side.
	const both = x < (a + 1) / (a + 2.5) ? (front * betaFraction(x, a, 0.5)) / a : 1 - 2 * front * betaFraction(rest, 0.5, a);

	return t > 0 ? both / 2 : 1 - both / 2;
}

/** The t that has this chance, below a half, of being exceeded. @param {number} tail @param {number} freedom */
export function studentQuantile(tail, freedom) {
	const n = Math.min(freedom, NORMAL_FREEDOM);
	const peak = Math.exp(logGamma((n + 1) / 2) - logGamma(n / 2)) / Math.sqrt(n * Math.PI);
	let t = 0;

	// The tail is convex above 0, so Newton's method climbs to the root and never past it.
	for (let i = 0; i < NEWTON_STEPS_MAX; i++) {
		const step = (studentTail(t, n) - tail) / (peak * Math.exp((-(n + 1) / 2) * Math.log1p((t * t) / n)));
		t += step;
		if (step <= 1e-9 * t) break;
	}
	return t;
}
