//! Sixteen lanes: one AVX-512 register, two of AVX2, or four of SSE2, NEON or wasm.

use super::{Lanes, Simd, SimdBase};
pub(crate) use fearless_simd::f32x16;

/// Like [`dispatch`](super::dispatch), and with AVX-512 too: for kernels that fill sixteen lanes.
macro_rules! dispatch_wide {
    ($simd:expr, $lanes:ident => $work:expr) => {
        'wide: {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            $crate::base::simd::dispatch!(@try 'wide, $simd.0.as_avx512(), $lanes => $work);
            break 'wide $crate::base::simd::dispatch!($simd, $lanes => $work);
        }
    };
}
pub(crate) use dispatch_wide;

/// Whether sixteen lanes are one register.
#[inline(always)]
pub(crate) fn is_native<S: Lanes>(_: S) -> bool {
    size_of::<S::f32s>() == size_of::<f32x16<S>>()
}

impl Simd {
    /// The same set without AVX-512, so that tests and benchmarks can reach the AVX2 kernels.
    #[doc(hidden)]
    pub fn narrowed(self) -> Self {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if let Some(avx2) = self.0.as_avx2() {
            return Self(Lanes::level(avx2));
        }
        self
    }

    /// So that a benchmark's peer gets the same set.
    #[doc(hidden)]
    pub fn level(self) -> fearless_simd::Level {
        self.0
    }
}

/// Turns `N` rows into sixteen columns of `N` numbers, one after another, by perfect shuffles. `N` is a power of two.
#[inline(always)]
pub(crate) fn transpose<S: Lanes, const N: usize>(mut rows: [f32x16<S>; N]) -> [f32x16<S>; N] {
    #[cfg(target_arch = "x86_64")]
    if let Ok(square) = <&mut [_; 16]>::try_from(rows.as_mut_slice())
        && let Some(avx512) = square[0].simd.level().as_avx512()
    {
        let mut registers = [bytemuck::zeroed(); 16];
        for (register, row) in registers.iter_mut().zip(&*square) {
            *register = bytemuck::cast(row.to_array());
        }
        for (row, register) in square.iter_mut().zip(avx512::transpose(avx512, registers)) {
            *row = f32x16::load_array(row.simd, bytemuck::cast(register));
        }
        return rows;
    }
    for _ in 0..const { N.ilog2() } {
        let before = rows;
        let halves = before.iter().zip(before.iter().skip(N / 2));
        for (pair, (upper, lower)) in rows.as_chunks_mut().0.iter_mut().zip(halves) {
            *pair = upper.interleave(*lower).into();
        }
    }
    rows
}

/// A perfect shuffle overwrites one of its operands, which costs a copy. These do not.
#[cfg(target_arch = "x86_64")]
mod avx512 {
    use core::arch::x86_64::{__m512, _mm512_shuffle_f32x4, _mm512_unpackhi_ps, _mm512_unpacklo_ps};

    fearless_simd::kernel!(
        #[inline(always)]
        pub(super) fn transpose(_avx512: Avx512, rows: [__m512; 16]) -> [__m512; 16] {
            let zip = |a, b| (_mm512_unpacklo_ps(a, b), _mm512_unpackhi_ps(a, b));
            let unzip = |a, b| (_mm512_shuffle_f32x4::<0x88>(a, b), _mm512_shuffle_f32x4::<0xdd>(a, b));
            let within_quarters = |a, b, c, d| {
                let (ac, bd) = (zip(a, c), zip(b, d));
                (zip(ac.0, bd.0), zip(ac.1, bd.1))
            };
            let of_quarters = |a, b, c, d| {
                let (ab, cd) = (unzip(a, b), unzip(c, d));
                let ((first, third), (second, fourth)) = (unzip(ab.0, cd.0), unzip(ab.1, cd.1));
                [first, second, third, fourth]
            };
            let [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p] = rows;
            let (((a, b), (c, d)), ((e, f), (g, h))) = (within_quarters(a, b, c, d), within_quarters(e, f, g, h));
            let (((i, j), (k, l)), ((m, n), (o, p))) = (within_quarters(i, j, k, l), within_quarters(m, n, o, p));
            let ([a, e, i, m], [b, f, j, n]) = (of_quarters(a, e, i, m), of_quarters(b, f, j, n));
            let ([c, g, k, o], [d, h, l, p]) = (of_quarters(c, g, k, o), of_quarters(d, h, l, p));
            [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p]
        }
    );
}
