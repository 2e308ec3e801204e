// A tensor core multiplies exactly. It aligns the products and the old sum to the largest exponent
// among them, and cuts each off 25 bits below that. A product's exponent is the sum of its
// factors', so its significand may reach 4. The terms are added exactly, and the total is rounded
// once: towards zero for a float, and to nearest for a half. A result of zero is always positive.
#include <algorithm>
#include <limits>

#include "vgpu/lanes/matrix_elements.hpp"
#include "vgpu/lanes/operations.hpp"

// Unrolled first, a short loop would be vectorised across the loop around it, and far worse.
#if __GNUC__ >= 8
#define WARPLAB_KEEP_LOOP _Pragma("GCC unroll 1")
#else
#define WARPLAB_KEEP_LOOP
#endif

namespace warplab::vgpu {
namespace {

using Exponent = std::int16_t;

constexpr int kAlignedBits = 25;
constexpr Exponent kLeastAlignment = -133;
constexpr Exponent kLeastHalfExponent = -14;
constexpr Exponent kLeastFloatExponent = -126;
constexpr Exponent kExponentOfZero = -1000;  // So that no product with it is the largest.

// Products of factors within 2^-40 and 2^40 can be worked out in floats, with sums within 2^100.
constexpr Exponent kFactorRange = 40;
constexpr Exponent kSumRange = 100;

struct FloatMatrix {
  Matrix<float> values;
  Matrix<Exponent> exponents;
};

template <typename Real>
Real two_to_the(int exponent) {
  if constexpr (sizeof(Real) == 4) {
    return bit_cast<float>(static_cast<U32>(exponent + 127) << 23U);
  } else {
    return bit_cast<double>(static_cast<U64>(exponent + 1023) << 52U);
  }
}

void unpack_floats(const Fragment& fragment, const Row* const* registers, Matrix<float>& matrix,
                   U32 kept_bits) {
  if (fragment.type.bits == 32) {
    unpack_fragment(fragment, registers, matrix,
                    [=](U32 bits) { return bit_cast<float>(bits & kept_bits); });
  } else if (fragment.type.kind == Type::kBrainFloat) {
    unpack_fragment(fragment, registers, matrix,
                    [](U32 bits) { return bit_cast<float>(bits << 16U); });
  } else {
    unpack_fragment(fragment, registers, matrix, [](U32 bits) { return half_to_float(bits); });
  }
}

// Returns whether all are within `range` of 0.
bool find_exponents(FloatMatrix& matrix, std::size_t count, bool are_halves, int range) {
  const int least = are_halves ? kLeastHalfExponent : kLeastFloatExponent;
  int widest = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const U32 size = bit_cast<U32>(matrix.values[i]) << 1U;
    const int exponent = std::max(static_cast<int>(size >> 24U) - 127, least);
    const int is_zero = size == 0 ? 1 : 0;
    widest = std::max(widest, std::abs(exponent) & (is_zero - 1));
    matrix.exponents[i] = static_cast<Exponent>(exponent + (kExponentOfZero & -is_zero));
  }
  return widest <= range;
}

// `units` is a whole number, of the last bit that the alignment to `exponent` keeps.
template <typename Real, bool kToHalf>
float round_sum(double units, int exponent) {
  constexpr U64 kBeyondFloat = (U64{1} << 29U) - 1;
  const Real unit = two_to_the<Real>(exponent - kAlignedBits);
  if (sizeof(Real) == 4 && !kToHalf) {
    return static_cast<float>(bit_cast<double>(bit_cast<U64>(units) & ~kBeyondFloat)) * unit;
  }
  // Adding a large number rounds to nearest, at the last place that the result has.
  constexpr U64 kExponentBits = 0x7FF0000000000000;
  const double size = std::fabs(units) * unit;
  const double power =
      std::max(bit_cast<double>(bit_cast<U64>(size) & kExponentBits),
               two_to_the<double>(kToHalf ? kLeastHalfExponent : kLeastFloatExponent));
  const double shifter = power * two_to_the<double>(kToHalf ? 52 - 10 : 52 - 23);
  double rounded = (size + shifter) - shifter;
  rounded -= !kToHalf && rounded > size ? power * two_to_the<double>(-23) : 0;
  constexpr double kLargest = kToHalf ? 65504 : std::numeric_limits<float>::max();
  rounded = rounded > kLargest ? HUGE_VAL : rounded;
  return static_cast<float>(units < 0 ? 0 - rounded : rounded);
}

// Adds the terms from `first` on to each sum. `Real` must hold all products exactly.
template <typename Real, bool kToHalf, int kColumns>
void add_terms(const MatrixProduct& product, int first, const FloatMatrix& a, const FloatMatrix& b,
               FloatMatrix& sums) {
  // In floats, only a sum of zeros has less than the range, and its scale must stay finite.
  constexpr Exponent kLeast = sizeof(Real) == 4 ? -kSumRange : kLeastAlignment;
  const MatrixShape shape = product.shape;
  Matrix<Exponent> largest;
  Matrix<S32> totals;
  for (int row = 0; row < shape.m; ++row) {
    std::array<Exponent, kColumns> exponents;
    WARPLAB_KEEP_LOOP
    for (int n = 0; n < kColumns; ++n) {
      exponents[n] = std::max(sums.exponents[(row * kColumns) + n], kLeast);
    }
    for (int k = first; k < first + product.fused_terms; ++k) {
      const Exponent of_a = a.exponents[(row * shape.k) + k];
      WARPLAB_KEEP_LOOP
      for (int n = 0; n < kColumns; ++n) {
        const auto of_term = static_cast<Exponent>(of_a + b.exponents[(k * kColumns) + n]);
        exponents[n] = std::max(exponents[n], of_term);
      }
    }
    std::copy(exponents.begin(), exponents.end(),
              &largest[static_cast<std::size_t>(row) * kColumns]);
  }
  for (int place = 0; place < shape.m * kColumns; place += 8) {
    std::array<Real, 8> scales;
    std::array<S32, 8> terms = {};
    WARPLAB_KEEP_LOOP
    for (int n = 0; n < 8; ++n) {
      scales[n] = two_to_the<Real>(kAlignedBits - largest[place + n]);
    }
    for (int k = first; k < first + product.fused_terms; ++k) {
      const Real of_a = a.values[(place / kColumns * shape.k) + k];
      const float* of_b = &b.values[(k * kColumns) + (place % kColumns)];
      WARPLAB_KEEP_LOOP
      for (int n = 0; n < 8; ++n) {
        terms[n] += static_cast<S32>(of_a * of_b[n] * scales[n]);
      }
    }
    std::copy(terms.begin(), terms.end(), &totals[place]);
  }
  for (int place = 0; place < shape.m * kColumns; ++place) {
    const auto old =
        static_cast<S32>(sums.values[place] * two_to_the<Real>(kAlignedBits - largest[place]));
    sums.values[place] =
        round_sum<Real, kToHalf>(static_cast<double>(totals[place]) + old, largest[place]);
  }
}

template <typename Real, bool kToHalf>
void add_terms(const MatrixProduct& product, int first, const FloatMatrix& a, const FloatMatrix& b,
               FloatMatrix& sums) {
  if (product.shape.n == 8) {
    add_terms<Real, kToHalf, 8>(product, first, a, b, sums);
  } else if (product.shape.n == 16) {
    add_terms<Real, kToHalf, 16>(product, first, a, b, sums);
  } else {
    add_terms<Real, kToHalf, 32>(product, first, a, b, sums);
  }
}

FloatMatrix finite_part(const FloatMatrix& matrix, std::size_t count) {
  FloatMatrix finite = {};
  for (std::size_t i = 0; i < count; ++i) {
    finite.values[i] = std::isfinite(matrix.values[i]) ? matrix.values[i] : 0;
    finite.exponents[i] = matrix.exponents[i];
  }
  return finite;
}

// For numbers of any size, infinities and NaNs. It is rare, and slow to compile for each processor.
template <bool kToHalf>
__attribute__((noinline, cold)) void add_any_terms(const MatrixProduct& product, int first,
                                                   const FloatMatrix& a, const FloatMatrix& b,
                                                   FloatMatrix& sums) {
  FloatMatrix finite = finite_part(sums, product.c.places.size());
  add_terms<double, kToHalf>(product, first, finite_part(a, product.a.places.size()),
                             finite_part(b, product.b.places.size()), finite);
  const MatrixShape shape = product.shape;
  for (int place = 0; place < shape.m * shape.n; ++place) {
    double sum = sums.values[place];
    for (int k = first; k < first + product.fused_terms; ++k) {
      sum += static_cast<double>(a.values[(place / shape.n * shape.k) + k]) *
             b.values[(k * shape.n) + (place % shape.n)];
    }
    sums.values[place] = std::isfinite(sum) ? finite.values[place] : static_cast<float>(sum);
  }
}

template <bool kToHalf>
void add_all_terms(const MatrixProduct& product, FloatMatrix& a, FloatMatrix& b,
                   FloatMatrix& sums) {
  const bool are_halves = product.a.type.kind == Type::kFloat && product.a.type.bits == 16;
  const bool a_fits = find_exponents(a, product.a.places.size(), are_halves, kFactorRange);
  const bool b_fits = find_exponents(b, product.b.places.size(), are_halves, kFactorRange);
  for (int first = 0; first < product.shape.k; first += product.fused_terms) {
    if (find_exponents(sums, product.c.places.size(), kToHalf, kSumRange) && a_fits && b_fits) {
      add_terms<float, kToHalf>(product, first, a, b, sums);
    } else {
      add_any_terms<kToHalf>(product, first, a, b, sums);
    }
  }
}

// An H100 has no such instruction, and uses its ordinary lanes. Products of halves are exact.
// For results in halves it starts with the first product, which is like starting with -0.
void add_by_quad_pairs(const Matrix<float>& a, const Matrix<float>& b, Matrix<float>& sums,
                       float zero) {
  for (int place = 0; place < 4 * 8 * 8; ++place) {
    float sum = zero;
    for (int k = 0; k < 4; ++k) {
      sum += a[(place / 8 * 4) + k] * b[(place / 64 * 32) + (k * 8) + (place % 8)];
    }
    sums[place] += sum;
  }
}

__attribute__((flatten)) void multiply_portably(const MatrixProduct& product,
                                                const Row* const* inputs, Row* const* outputs) {
  constexpr U32 kTf32Bits = 0xFFFFE000;
  FloatMatrix a;
  FloatMatrix b;
  FloatMatrix sums;
  const Row* const* of_b = inputs + product.a.registers();
  unpack_floats(product.a, inputs, a.values, kTf32Bits);
  unpack_floats(product.b, of_b, b.values, kTf32Bits);
  unpack_floats(product.c, of_b + product.b.registers(), sums.values, ~U32{0});
  if (product.is_by_quad_pairs()) {
    add_by_quad_pairs(a.values, b.values, sums.values, product.d.type.bits == 16 ? -0.0F : 0.0F);
  } else if (product.c.type.bits == 16 && product.d.type.bits == 16) {
    add_all_terms<true>(product, a, b, sums);
  } else {
    add_all_terms<false>(product, a, b, sums);
  }
  if (product.d.type.bits == 16) {
    pack_fragment(product.d, sums.values, outputs,
                  [](float sum) { return float_to_nearest_half(sum); });
  } else {
    pack_fragment(product.d, sums.values, outputs,
                  [](float sum) { return std::isnan(sum) ? 0x7FFFFFFF : bit_cast<U32>(sum); });
  }
}

#ifdef __x86_64__
__attribute__((flatten, target("avx2,fma"))) void multiply_with_avx2(const MatrixProduct& product,
                                                                     const Row* const* inputs,
                                                                     Row* const* outputs) {
  multiply_portably(product, inputs, outputs);
}
#endif

}  // namespace

void multiply_floats(const MatrixProduct& product, const Row* const* inputs, Row* const* outputs) {
#ifdef __x86_64__
  if (vector_forms() == "avx2") {
    return multiply_with_avx2(product, inputs, outputs);
  }
#endif
  multiply_portably(product, inputs, outputs);
}

}  // namespace warplab::vgpu
