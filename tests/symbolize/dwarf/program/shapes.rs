// Compiled by the tests, and never run.
mod geo {
    #[inline(always)]
    pub fn area(side: usize) -> usize {
        // SAFETY: one instruction that does nothing.
        #[allow(named_asm_labels)]
        unsafe {
            std::arch::asm!(".globl mark_rust_0", "mark_rust_0: nop"); // the mark
        }
        side * side
    }
}

#[inline(never)]
fn render(size: usize) -> usize {
    geo::area(size) + 1 // calls area
}

fn main() {
    println!("{}", render(std::env::args().count()));
}
